import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.StringUtils;

/** Runs an InputFormat by hand. */
final class Splits {
  static final String DELIMITER = "textinputformat.record.delimiter";
  private static final Configuration DEFAULTS = new Configuration();

  static {
    DEFAULTS.size(); // parses the XML files once, so that copies need not
  }

  private Splits() {}

  static TaskAttemptContext context(String inputs, String delimiter, long maxSplitSize) {
    TaskAttemptContext context = new TaskAttemptContextImpl(DEFAULTS, new TaskAttemptID());
    context.getConfiguration().set(FileInputFormat.INPUT_DIR, inputs);
    context.getConfiguration().setLong(FileInputFormat.SPLIT_MAXSIZE, maxSplitSize);
    if (delimiter != null) {
      context.getConfiguration().set(DELIMITER, delimiter);
    }
    return context;
  }

  static File write(File file, byte[] content) throws IOException {
    java.nio.file.Files.deleteIfExists(file.toPath());
    return java.nio.file.Files.write(file.toPath(), content).toFile();
  }

  /** Through the codec that Hadoop has for the name, if it has one. */
  static File writeByName(File file, byte[] content, Configuration conf) throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(new Path(file.getPath()));
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = codec == null ? stored : codec.createOutputStream(stored)) {
      out.write(content);
    }
    return write(file, stored.toByteArray());
  }

  static String note(LongWritable key, Text value, boolean withKey) {
    return (withKey ? key + ":" : "") + StringUtils.byteToHexString(value.copyBytes()) + ";";
  }

  /** Its records as "key:hex;". */
  static String read(InputFormat<LongWritable, Text> format, TaskAttemptContext context, InputSplit split,
      boolean withKeys) throws IOException, InterruptedException {
    StringBuilder records = new StringBuilder();
    try (RecordReader<LongWritable, Text> reader = format.createRecordReader(split, context)) {
      reader.initialize(split, context);
      while (reader.nextKeyValue()) {
        records.append(note(reader.getCurrentKey(), reader.getCurrentValue(), withKeys));
      }
    }
    return records.toString();
  }

  /** The same for each split. */
  static List<String> read(InputFormat<LongWritable, Text> format, TaskAttemptContext context,
      boolean withKeys) throws IOException, InterruptedException {
    List<String> splits = new ArrayList<>();
    for (InputSplit split : format.getSplits(context)) {
      splits.add(read(format, context, split, withKeys));
    }
    return splits;
  }
}
