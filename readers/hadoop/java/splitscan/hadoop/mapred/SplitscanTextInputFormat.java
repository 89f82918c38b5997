// The drop-in for the older API's TextInputFormat.
package splitscan.hadoop.mapred;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import splitscan.hadoop.ReaderSettings;
import splitscan.hadoop.SplitRecords;

/** The older API's TextInputFormat, read by Splitscan: for Hive, Streaming and Spark's hadoopFile. */
public class SplitscanTextInputFormat extends TextInputFormat {
  private JobConf conf;

  @Override
  public void configure(JobConf job) {
    conf = job;
  }

  @Override
  public InputSplit[] getSplits(JobConf job, int count) throws IOException {
    ReaderSettings.check(job);
    return super.getSplits(job, count);
  }

  @Override
  protected boolean isSplitable(FileSystem fileSystem, Path file) {
    return new ReaderSettings(conf == null ? fileSystem.getConf() : conf).isSplittable(file);
  }

  @Override
  public RecordReader<LongWritable, Text> getRecordReader(InputSplit split, JobConf job, Reporter reporter)
      throws IOException {
    reporter.setStatus(split.toString());
    FileSplit file = (FileSplit) split;
    return new Reader(new SplitRecords(job, file.getPath(), file.getStart(), file.getLength()));
  }

  private static final class Reader implements RecordReader<LongWritable, Text> {
    private final SplitRecords records;

    Reader(SplitRecords records) {
      this.records = records;
    }

    @Override
    public boolean next(LongWritable key, Text value) throws IOException {
      return records.next(key, value);
    }

    @Override
    public LongWritable createKey() {
      return new LongWritable();
    }

    @Override
    public Text createValue() {
      return new Text();
    }

    @Override
    public long getPos() throws IOException {
      return records.position();
    }

    @Override
    public float getProgress() {
      return records.progress();
    }

    @Override
    public void close() throws IOException {
      records.close();
    }
  }
}
