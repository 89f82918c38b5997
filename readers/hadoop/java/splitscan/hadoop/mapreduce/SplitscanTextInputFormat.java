// The drop-in for TextInputFormat.
package splitscan.hadoop.mapreduce;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import splitscan.hadoop.ReaderSettings;
import splitscan.hadoop.SplitRecords;

/** TextInputFormat, read by Splitscan. The properties {@code splitscan.*} say how. */
public class SplitscanTextInputFormat extends TextInputFormat {
  @Override
  public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context) {
    return new Reader();
  }

  @Override
  public List<InputSplit> getSplits(JobContext context) throws IOException {
    ReaderSettings.check(context.getConfiguration());
    return super.getSplits(context);
  }

  @Override
  protected boolean isSplitable(JobContext context, Path file) {
    return new ReaderSettings(context.getConfiguration()).isSplittable(file);
  }

  private static final class Reader extends RecordReader<LongWritable, Text> {
    private final LongWritable key = new LongWritable();
    private final Text value = new Text();
    private SplitRecords records;

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
      close();
      FileSplit file = (FileSplit) split;
      records =
          new SplitRecords(context.getConfiguration(), file.getPath(), file.getStart(), file.getLength());
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      return records.next(key, value);
    }

    @Override
    public LongWritable getCurrentKey() {
      return key;
    }

    @Override
    public Text getCurrentValue() {
      return value;
    }

    @Override
    public float getProgress() {
      return records == null ? 0 : records.progress();
    }

    @Override
    public void close() throws IOException {
      if (records != null) {
        records.close();
      }
    }
  }
}
