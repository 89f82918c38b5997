// A batch where the C library holds it.
package splitscan.hadoop;

/**
 * Not for use by jobs. The fields of a splitscan_batch, with addresses for its pointers: value i is
 * data[starts[i]] up to data[ends[i] - trim], and its key is offset + starts[i]. jni.c sets them.
 */
public final class NativeBatch {
  public int count;
  public long data;
  public long starts;
  public long ends;
  public int trim;
  long offset;

  NativeBatch() {}
}
