// One of Hadoop's streams, read at the offsets that the library asks for.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.Seekable;
import org.apache.hadoop.io.IOUtils;

/**
 * A CSV split may look far back, in small steps, and an object store makes a new request for each seek. So
 * once the steps have grown, this reads many of them at once.
 */
final class StreamInput implements Closeable {
  private static final int LONG_STEP = 32 * 1024;
  private static final int EARLIER_SIZE = 4 * 1024 * 1024;

  private final InputStream stream;
  private final long splitStart;
  private long position;
  /** Bytes from before the split. */
  private byte[] earlier = new byte[0];
  private long earlierStart;

  /** The stream must be Seekable unless all of it is read. */
  StreamInput(InputStream stream, long splitStart) {
    this.stream = stream;
    this.splitStart = splitStart;
  }

  /** As Hadoop's reader does, so that the stream itself says whether a split may start past its end. */
  void seekToSplit() throws IOException {
    seek(splitStart);
  }

  /** Reads up to `wanted` bytes, or as many as fit. Returns how many, or 0 at the end. */
  int read(long offset, int wanted, byte[] target) throws IOException {
    long end = offset + wanted;
    boolean isLongStepBack = offset < position && end <= splitStart && wanted >= LONG_STEP;
    if (isLongStepBack && wanted < EARLIER_SIZE && !isInEarlier(offset)) {
      readEarlier(Math.max(end - EARLIER_SIZE, 0), end);
    }
    int size = Math.min(wanted, target.length);
    if (!isInEarlier(offset)) {
      return readStream(offset, target, size);
    }
    int from = (int) (offset - earlierStart);
    size = Math.min(size, earlier.length - from);
    System.arraycopy(earlier, from, target, 0, size);
    return size;
  }

  private boolean isInEarlier(long offset) {
    return offset >= earlierStart && offset < earlierStart + earlier.length;
  }

  private void readEarlier(long start, long end) throws IOException {
    byte[] bytes = new byte[(int) (end - start)];
    seek(start);
    IOUtils.readFully(stream, bytes, 0, bytes.length);
    position = end;
    earlier = bytes;
    earlierStart = start;
  }

  private int readStream(long offset, byte[] target, int size) throws IOException {
    try {
      seek(offset);
    } catch (EOFException pastTheEnd) {
      return 0;
    }
    int got;
    do {
      got = stream.read(target, 0, size);
    } while (got == 0);
    got = Math.max(got, 0);
    position += got;
    return got;
  }

  private void seek(long offset) throws IOException {
    if (offset != position) {
      ((Seekable) stream).seek(offset);
      position = offset;
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
