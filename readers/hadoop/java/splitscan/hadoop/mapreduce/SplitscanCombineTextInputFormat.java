// The drop-in for CombineTextInputFormat.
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
import org.apache.hadoop.mapreduce.lib.input.CombineFileRecordReader;
import org.apache.hadoop.mapreduce.lib.input.CombineFileRecordReaderWrapper;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import splitscan.hadoop.ReaderSettings;

/** CombineTextInputFormat, read by Splitscan. */
public class SplitscanCombineTextInputFormat extends CombineTextInputFormat {
  @Override
  public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context)
      throws IOException {
    return new CombineFileRecordReader<>((CombineFileSplit) split, context, RangeReader.class);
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

  /** Hadoop makes one for each range, by reflection. */
  private static final class RangeReader extends CombineFileRecordReaderWrapper<LongWritable, Text> {
    RangeReader(CombineFileSplit split, TaskAttemptContext context, Integer index)
        throws IOException, InterruptedException {
      super(new SplitscanTextInputFormat(), split, context, index);
    }
  }
}
