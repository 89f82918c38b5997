package splitscan.hadoop;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.apache.hadoop.fs.Seekable;

/** A reader of the C library. Native code, in jni.c, sets the fields of the current batch. */
final class NativeReader implements Closeable {
  static final long UNKNOWN = -1;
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

  /** With {@code decoded}, the input is text whatever its name and first bytes. */
  NativeReader(String name, byte[] delimiter, long maxLineLength, String backend, boolean decoded)
      throws IOException {
    NativeLibrary.load();
    this.name = name;
    handle = create(delimiter, maxLineLength, backend == null ? null : backend.getBytes(NAMES), decoded);
  }

  static boolean isSplittable(String name) throws IOException {
    NativeLibrary.load();
    return isSplittable(name.getBytes(NAMES));
  }

  synchronized void startFile(long start, long length) throws IOException {
    start(handle, name.getBytes(NAMES), false, UNKNOWN, start, length);
  }

  /** Takes over the stream, which must be Seekable unless its size is UNKNOWN. */
  synchronized void startStream(InputStream input, long size, long start, long length) throws IOException {
    stream = input;
    chunk = new byte[CHUNK_SIZE];
    start(handle, name.getBytes(NAMES), true, size, start, length);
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

  // Native code calls the next three.

  private int readChunk(long offset, int size) {
    try {
      if (offset != streamPosition) {
        ((Seekable) stream).seek(offset);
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

  private void fail(byte[] text) throws IOException {
    String message = new String(text, NAMES);
    throw new IOException((message.startsWith(name) ? "" : name + ": ") + message
            + (streamFailure == null ? "" : ": " + streamFailure),
        streamFailure);
  }

  private native long create(byte[] delimiter, long maxLineLength, byte[] backend, boolean decoded)
      throws IOException;

  private native void start(long reader, byte[] path, boolean streamed, long size, long start, long length)
      throws IOException;

  private native int readBatch(long reader) throws IOException;

  private native void destroy(long reader);

  private static native boolean isSplittable(byte[] path);
}
