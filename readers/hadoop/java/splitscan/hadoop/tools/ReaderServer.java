package splitscan.hadoop.tools;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.StringUtils;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/**
 * The JVM side of {@code splitscan-bench run --hadoop}. For each line "stock|splitscan DELIMITER PATH", with
 * the last two in hex, it reads the file and answers with the count and the sums of the keys and of the
 * lengths.
 */
public final class ReaderServer {
  private ReaderServer() {}

  private static String fromHex(String hex) {
    return new String(StringUtils.hexStringToByte(hex), StandardCharsets.UTF_8);
  }

  private static String read(TextInputFormat format, TaskAttemptContext context, File file)
      throws IOException, InterruptedException {
    FileSplit split = new FileSplit(new Path(file.toURI()), 0, file.length(), null);
    long records = 0;
    long keys = 0;
    long lengths = 0;
    try (RecordReader<LongWritable, Text> reader = format.createRecordReader(split, context)) {
      reader.initialize(split, context);
      for (; reader.nextKeyValue(); records++) {
        keys += reader.getCurrentKey().get();
        lengths += reader.getCurrentValue().getLength();
      }
    }
    return records + " " + Long.toUnsignedString(keys) + " " + lengths;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    TaskAttemptContext context = new TaskAttemptContextImpl(new Configuration(), new TaskAttemptID());
    Configuration conf = context.getConfiguration();
    conf.setInt("io.file.buffer.size", 128 * 1024);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] fields = line.split(" ");
      if (fields[1].isEmpty()) {
        conf.unset("textinputformat.record.delimiter");
      } else {
        conf.set("textinputformat.record.delimiter", fromHex(fields[1]));
      }
      TextInputFormat format =
          fields[0].equals("stock") ? new TextInputFormat() : new SplitscanTextInputFormat();
      System.out.println(read(format, context, new File(fromHex(fields[2]))));
    }
  }
}
