// A reader of the C library, and the exceptions that its failures become.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.apache.hadoop.io.IOUtils;

/** Its native half is jni.c. */
final class NativeReader implements Closeable {
  static final long TO_END = -1;
  private static final int CHUNK_SIZE = 128 * 1024;
  /** The encoding in which Java itself passes file names to the system. */
  private static final Charset NAMES = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

  // What copyBatch() made of the arrays of the latest batch.
  byte[] bytes = new byte[0];
  int[] starts = new int[0];
  int[] ends = new int[0];

  private final NativeBatch batch = new NativeBatch();
  private long bytesDone;
  private String name = "";
  private long handle;
  private StreamInput stream;
  private byte[] chunk;
  private Exception streamFailure;

  NativeReader(ReaderSettings settings) {
    NativeLibrary.load();
    handle = create(settings);
  }

  static void check(ReaderSettings settings) {
    new NativeReader(settings).close();
  }

  static boolean isSplittable(ReaderSettings settings, String name) {
    NativeLibrary.load();
    return isSplittable(settings, name.getBytes(NAMES));
  }

  synchronized void startFile(String path, long start, long length) throws IOException {
    name = path;
    start(openHandle(), name.getBytes(NAMES), false, start, length);
  }

  /** Takes over the stream. */
  synchronized void startStream(String streamName, InputStream input, long start, long length)
      throws IOException {
    name = streamName;
    stream = new StreamInput(input, start);
    if (chunk == null) {
      chunk = new byte[CHUNK_SIZE];
    }
    stream.seekToSplit();
    start(openHandle(), name.getBytes(NAMES), true, start, length);
  }

  /** Null at the end. */
  synchronized NativeBatch next() throws IOException {
    return read(openHandle(), batch) ? batch : null;
  }

  synchronized void copyBatch() throws IOException {
    copy(openHandle());
  }

  synchronized byte[] header() throws IOException {
    return header(openHandle());
  }

  long bytesDone() {
    return bytesDone;
  }

  private long openHandle() throws IOException {
    if (handle == 0) {
      throw new IOException(name + ": the reader is closed");
    }
    return handle;
  }

  synchronized void closeStream() {
    IOUtils.closeStream(stream);
    stream = null;
    streamFailure = null;
  }

  @Override
  public synchronized void close() {
    if (handle != 0) {
      destroy(handle);
    }
    handle = 0;
    closeStream();
  }

  // Native code calls the rest.

  private int readChunk(long offset, int size) {
    try {
      return stream.read(offset, size, chunk);
    } catch (IOException | RuntimeException failure) {
      streamFailure = failure;
      return -1;
    }
  }

  private void makeRoom(int size, int count) {
    if (bytes.length < size) {
      bytes = new byte[size < 1 << 24 ? 2 * size : size];
    }
    if (starts.length < count) {
      starts = new int[2 * count];
      ends = new int[2 * count];
    }
  }

  /**
   * Spark's ignoreCorruptFiles skips a file on any IOException but a few of the file systems' own. So the
   * stream's exception is passed on as it is, and what is no fault of the file is unchecked.
   */
  private void fail(byte[] text, boolean isFaultOfFile) throws Exception {
    if (streamFailure != null) {
      throw streamFailure;
    }
    String cause = new String(text, NAMES);
    String message = cause.startsWith(name) ? cause : name + ": " + cause;
    throw isFaultOfFile ? new IOException(message) : new IllegalStateException(message);
  }

  private native long create(ReaderSettings settings);

  private native void start(long reader, byte[] path, boolean streamed, long start, long length)
      throws IOException;

  private native boolean read(long reader, NativeBatch into) throws IOException;

  private native void copy(long reader) throws IOException;

  private native byte[] header(long reader) throws IOException;

  private native void destroy(long reader);

  private static native boolean isSplittable(ReaderSettings settings, byte[] path);
}
