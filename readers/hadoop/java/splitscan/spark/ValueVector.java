// The values of a batch as a column of strings, which are not copied.
package splitscan.spark;

import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import splitscan.hadoop.NativeBatch;

/**
 * As with Spark's own vectors, a string is valid until the next batch, and operators copy what they keep. The
 * base class supplies a column without nulls, and the getters of all other types.
 */
final class ValueVector extends ConstantColumnVector {
  private final NativeBatch batch;

  ValueVector(DataType type, NativeBatch batch) {
    super(0, type);
    this.batch = batch;
  }

  @Override
  public UTF8String getUTF8String(int row) {
    int start = Platform.getInt(null, batch.starts + (long) row * Integer.BYTES);
    int end = Platform.getInt(null, batch.ends + (long) row * Integer.BYTES);
    return UTF8String.fromAddress(null, batch.data + Integer.toUnsignedLong(start), end - batch.trim - start);
  }

  @Override
  public byte[] getBinary(int row) {
    return getUTF8String(row).getBytes();
  }
}
