// Hadoop's LineRecordReader, as a reader for splitscan-bench. An argument names a subclass of TextInputFormat
// to use in its place. splitscan-hadoop.jar carries this class, for `splitscan-bench run --hadoop`.
package splitscan.hadoop.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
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

public final class HadoopAdapter {
  private static final String DELIMITER = "textinputformat.record.delimiter";

  private HadoopAdapter() {}

  private static String read(TextInputFormat format, TaskAttemptContext context, FileSplit split,
      boolean list) throws IOException, InterruptedException {
    StringBuilder listing = new StringBuilder();
    long records = 0;
    long keySum = 0;
    long lengthSum = 0;
    try (RecordReader<LongWritable, Text> reader = format.createRecordReader(split, context)) {
      reader.initialize(split, context);
      for (; reader.nextKeyValue(); records++) {
        long key = reader.getCurrentKey().get();
        Text value = reader.getCurrentValue();
        if (list) {
          listing.append(key).append('\t');
          for (byte part : value.copyBytes()) {
            listing.append(Character.forDigit(part >> 4 & 15, 16)).append(Character.forDigit(part & 15, 16));
          }
          listing.append('\n');
        }
        keySum += key;
        lengthSum += value.getLength();
      }
    }
    return list ? listing + "end" : records + " " + Long.toUnsignedString(keySum) + " " + lengthSum;
  }

  private static String answer(TextInputFormat format, TaskAttemptContext context, String[] fields)
      throws InterruptedException {
    byte[] delimiter = StringUtils.hexStringToByte(fields[3]);
    String asText = new String(delimiter, UTF_8);
    if (!Arrays.equals(asText.getBytes(UTF_8), delimiter)) {
      return "unsupported";
    }
    if (asText.isEmpty()) {
      context.getConfiguration().unset(DELIMITER);
    } else {
      context.getConfiguration().set(DELIMITER, asText);
    }
    Path path = new Path(new File(fields[4]).toURI());
    FileSplit split = new FileSplit(path, Long.parseLong(fields[1]), Long.parseLong(fields[2]), null);
    try {
      return read(format, context, split, fields[0].equals("list"));
    } catch (IOException | RuntimeException failure) {
      return "error " + failure.toString().replace('\n', ' ');
    }
  }

  public static void main(String[] arguments) throws Exception {
    TextInputFormat format = arguments.length == 0
        ? new TextInputFormat()
        : Class.forName(arguments[0]).asSubclass(TextInputFormat.class).getConstructor().newInstance();
    TaskAttemptContext context = new TaskAttemptContextImpl(new Configuration(), new TaskAttemptID());
    context.getConfiguration().setInt("io.file.buffer.size", 128 * 1024);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String request = requests.readLine(); request != null; request = requests.readLine()) {
      System.out.println(answer(format, context, request.split("\t", 5)));
    }
  }
}
