import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** Real MapReduce jobs through LocalJobRunner. Usage: INPUT OUTPUT_PREFIX FORMAT_CLASS... */
public final class WordCount {
  private WordCount() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 2; i < arguments.length; i++) {
      Job job = Job.getInstance();
      job.getConfiguration().set("hadoop.tmp.dir", arguments[1] + "tmp");
      job.getConfiguration().set("mapreduce.jobtracker.staging.root.dir", arguments[1] + "staging");
      job.getConfiguration().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 100);
      job.setInputFormatClass(Class.forName(arguments[i]).asSubclass(InputFormat.class));
      job.setMapperClass(TokenCounterMapper.class);
      job.setCombinerClass(IntSumReducer.class);
      job.setReducerClass(IntSumReducer.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(IntWritable.class);
      FileInputFormat.setInputPaths(job, arguments[0]);
      FileInputFormat.setMaxInputSplitSize(job, 400_000);
      FileOutputFormat.setOutputPath(job, new Path(arguments[1] + (i - 2)));
      if (!job.waitForCompletion(false)) {
        throw new AssertionError("the job failed with " + arguments[i]);
      }
      boolean countsBytes = job.getCounters().findCounter(FileInputFormatCounter.BYTES_READ).getValue() > 0;
      if (!countsBytes
          && !arguments[i].contains("Combine")) { // Hadoop keeps no such counter for combined splits
        throw new AssertionError("no bytes were counted with " + arguments[i]);
      }
    }
  }
}
