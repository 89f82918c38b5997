// The records of one split, for the record readers of both of Hadoop's APIs.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Not for use by jobs. */
public final class SplitRecords implements Closeable {
  private final SplitBatches batches;
  private final NativeReader reader;
  private final ValueCopier copier = new ValueCopier();
  private final long start;
  private final long length;
  private NativeBatch batch;
  private int count;
  private int index;
  /** Where the last value of the latest batch ends. */
  private long valuesEnd;
  private boolean closed;

  public SplitRecords(Configuration conf, Path path, long start, long length) throws IOException {
    this.start = start;
    this.length = length;
    batches = new SplitBatches(conf);
    reader = batches.reader;
    try {
      batches.start(path, start, length);
    } catch (IOException | RuntimeException | Error failure) {
      batches.close();
      throw failure;
    }
  }

  public boolean next(LongWritable key, Text value) throws IOException {
    if (index == count) {
      nextBatch();
    }
    if (count == 0) {
      return false;
    }
    int from = reader.starts[index];
    key.set(batch.offset + from);
    copier.copy(from, reader.ends[index] - batch.trim - from, value);
    index++;
    return true;
  }

  private void nextBatch() throws IOException {
    index = 0;
    count = 0;
    batch = batches.next();
    if (batch != null) {
      reader.copyBatch();
      copier.use(reader.bytes);
      count = batch.count;
      valuesEnd = batch.offset + reader.ends[count - 1] - batch.trim;
    }
  }

  /** The key of the next record, from which Hive tells where a row and a header lie. */
  public long position() throws IOException {
    if (index == count && !closed) {
      nextBatch();
    }
    return index < count ? batch.offset + reader.starts[index]
                         : Math.max(valuesEnd, start + batches.bytesDone());
  }

  public float progress() {
    return length == 0 ? 0 : Math.min(1, batches.bytesDone() / (float) length);
  }

  @Override
  public void close() {
    closed = true;
    batches.close();
  }
}
