// A reader of the C library, and the exceptions that its failures become.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.apache.hadoop.fs.Seekable;

/** Native code, in jni.c, sets the fields of the current batch. */
final class NativeReader implements Closeable {
  static final long TO_END = -1;
  private static final int CHUNK_SIZE = 128 * 1024;
  /** The encoding in which Java itself passes file names to the system. */
  private static final Charset NAMES = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

  // Value i is bytes[starts[i]] up to bytes[ends[i] - trim], and its key is base + starts[i].
  byte[] bytes = new byte[0];
  int[] starts = new int[0];
  int[] ends = new int[0];
  int trim;
  long base;
  long bytesDone;

  private final String name;
  private long handle;
  private InputStream stream;
  private long streamPosition;
  private byte[] chunk;
  private Exception streamFailure;

  NativeReader(String name, ReaderSettings settings) throws IOException {
    NativeLibrary.load();
    this.name = name;
    handle = create(settings.delimiter, settings.maxLineLength, encode(settings.backend),
        encode(settings.codec), encode(settings.encoding));
  }

  private static byte[] encode(String text) {
    return text == null ? null : text.getBytes(NAMES);
  }

  static boolean isSplittable(String name) {
    NativeLibrary.load();
    return isSplittable(encode(name));
  }

  synchronized void startFile(long start, long length) throws IOException {
    start(handle, encode(name), false, start, length);
  }

  /** Takes over the stream, which must be Seekable unless all of it is read. */
  synchronized void startStream(InputStream input, long start, long length) throws IOException {
    stream = input;
    chunk = new byte[CHUNK_SIZE];
    if (start > 0) {
      // As Hadoop's reader does, so that the stream itself says whether a split may start past its end.
      ((Seekable) stream).seek(start);
      streamPosition = start;
    }
    start(handle, encode(name), true, start, length);
  }

  /** Returns the number of records in the next batch, or 0 at the end. */
  synchronized int nextBatch() throws IOException {
    if (handle == 0) {
      throw new IOException(name + ": the reader is closed");
    }
    return readBatch(handle);
  }

  @Override
  public synchronized void close() throws IOException {
    if (handle == 0) {
      return;
    }
    destroy(handle);
    handle = 0;
    if (stream != null) {
      stream.close();
    }
  }

  private boolean seek(long offset) throws IOException {
    try {
      if (offset != streamPosition) {
        ((Seekable) stream).seek(offset);
      }
      return true;
    } catch (EOFException pastTheEnd) {
      return false;
    }
  }

  // Native code calls the rest.

  private int readChunk(long offset, int size) {
    try {
      boolean exists = seek(offset);
      if (!exists) {
        return 0;
      }
      int got;
      do {
        got = stream.read(chunk, 0, Math.min(size, chunk.length));
      } while (got == 0);
      got = Math.max(got, 0);
      streamPosition = offset + got;
      return got;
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

  private native long create(
      byte[] delimiter, long maxLineLength, byte[] backend, byte[] codec, byte[] encoding) throws IOException;

  private native void start(long reader, byte[] path, boolean streamed, long start, long length)
      throws IOException;

  private native int readBatch(long reader) throws IOException;

  private native void destroy(long reader);

  private static native boolean isSplittable(byte[] path);
}
