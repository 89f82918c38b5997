// Copies a value from a batch into a Text.
package splitscan.hadoop;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.Text;

/**
 * Does what Text.set() does, but copies whole blocks where the Text's array has room to spare. A copy of an
 * exact length branches on that length, and for records the mispredictions cost more than all the rest of
 * reading.
 */
final class ValueCopier extends InputStream {
  private static final int BLOCK = 64;

  private final DataInputStream asDataInput = new DataInputStream(this);
  private byte[] source;
  private int from;

  /** Sets where the next values come from. */
  void use(byte[] bytes) {
    source = bytes;
  }

  void copy(int start, int length, Text value) throws IOException {
    from = start;
    value.readWithKnownLength(asDataInput, length);
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int room = Math.min(target.length - offset, source.length - from);
    System.arraycopy(source, from, target, offset, Math.min(((length - 1) | (BLOCK - 1)), room - 1) + 1);
    from += length;
    return length;
  }

  @Override
  public int read() {
    return source[from++] & 0xff;
  }
}
