import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import splitscan.hadoop.mapreduce.SplitscanCombineTextInputFormat;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/** The splitscan.* properties in each drop-in, on files made of known records. Usage: SCRATCH SEED. */
public final class RecordFormats extends Checks {
  private static final String[] SUFFIXES = {"", "", "", ".gz", ".bz2", ".private"};
  private static File scratch;
  private static Random random;

  /** Records are drawn from `values`, and each is followed by `end`. */
  private static final class Format {
    final List<String> properties;
    final String end;
    final String[] values;

    Format(List<String> properties, String end, String... values) {
      this.properties = properties;
      this.end = end;
      this.values = values;
    }
  }

  private static final Format[] FORMATS = {
      new Format(List.of(), "\n", "a", "", "a line"),
      new Format(List.of("csv=true"), "\r\n", "a,b", "\"\n\",\"\"\"\r\n\"", "5\" pipe;\"x\n1,2\ny\"", ""),
      new Format(List.of("csv=TRUE", "separator=\t", "quote='"), "\n", "a\t'\n'", "a,'b", "\"", "'''\n'"),
      new Format(List.of("csv=true", "separator=\\x01", "escape=\\"), "\n", "a\1\"\\\"\n\\\\\"", "a,\"b"),
      new Format(List.of("csv=true", "separator=\\t", "max_quoted_length=1K"), "\n", "a\t\"\n\"", "a;\"b"),
      new Format(List.of("record_start=\\d{4} "), "\n", "2026 a", "2026 b\n\tat c\n\n2026x", "1999 \r\nd"),
      new Format(List.of("record_length=3"), "", "abc", "\n\n\n", "\37\213\10", "\357\273\277", "\0\0\0"),
  };

  private RecordFormats() {}

  /** The properties pass through a job's XML file, as on a cluster. */
  private static TaskAttemptContext context(String path, long maxSplitSize, List<String> properties)
      throws IOException {
    Configuration job = new Configuration(false);
    for (String property : properties) {
      job.set("splitscan." + property.split("=", 2)[0], property.split("=", 2)[1]);
    }
    ByteArrayOutputStream xml = new ByteArrayOutputStream();
    job.writeXml(xml);
    Configuration parsed = new Configuration(false);
    parsed.addResource(new ByteArrayInputStream(xml.toByteArray()));
    TaskAttemptContext context = DropInTest.context(path, null, maxSplitSize);
    parsed.forEach(entry -> context.getConfiguration().set(entry.getKey(), entry.getValue()));
    return context;
  }

  private static String write(String name, String text) throws IOException {
    Configuration conf = DropInTest.context("", null, 1).getConfiguration();
    return Splits.writeByName(new File(scratch, name), text.getBytes(ISO_8859_1), conf).getPath();
  }

  private static String readNewerApi(TaskAttemptContext context) throws Exception {
    return String.join("", Splits.read(new SplitscanTextInputFormat(), context, true));
  }

  private static String readCombined(TaskAttemptContext context) throws Exception {
    SplitscanCombineTextInputFormat format = new SplitscanCombineTextInputFormat();
    List<InputSplit> splits = format.getSplits(context);
    splits.sort(
        (a, b) -> Long.compare(((CombineFileSplit) a).getOffset(0), ((CombineFileSplit) b).getOffset(0)));
    StringBuilder records = new StringBuilder();
    for (InputSplit split : splits) {
      records.append(Splits.read(format, context, split, true));
    }
    return records.toString();
  }

  private static String readOlderApi(TaskAttemptContext context) throws Exception {
    List<String> splits = DropInTest.readOlderApi(new splitscan.hadoop.mapred.SplitscanTextInputFormat(),
        context.getConfiguration(), 1 + random.nextInt(6));
    return String.join("", splits).replaceAll("(\\d+)=\\1:", "$1:");
  }

  private static void theRecordsAtAnyCut(Format format, int count) throws Exception {
    int skip = random.nextBoolean() ? 0 : random.nextInt(count + 2);
    boolean header = random.nextBoolean();
    StringBuilder text = new StringBuilder();
    StringBuilder expected = new StringBuilder();
    for (int i = 0; i < count; i++) {
      String value = format.values[random.nextInt(format.values.length)];
      if (i >= skip + (header ? 1 : 0)) {
        expected.append(
            Splits.note(new LongWritable(text.length()), new Text(value.getBytes(ISO_8859_1)), true));
      }
      text.append(value).append(format.end);
    }
    List<String> properties = new ArrayList<>(format.properties);
    properties.addAll(List.of("skip=" + skip, "header=" + header));
    properties.add("backend=" + new String[] {"auto", "read,buffer=5", "mmap"}[random.nextInt(3)]);
    String path = write("records" + SUFFIXES[random.nextInt(SUFFIXES.length)], text.toString());
    long size = 1 + new File(path).length() / (1 + random.nextInt(12));
    for (String scheme : DropInTest.SCHEMES) {
      TaskAttemptContext context = context(scheme + path, size, properties);
      String what = scheme + path + " with " + properties + " at " + size;
      checkEqual(expected.toString(), readNewerApi(context), what);
      checkEqual(expected.toString(), readCombined(context), what + ", combined");
      checkEqual(expected.toString(), readOlderApi(context), what + ", in the older API");
    }
  }

  private static void aCsvFileIsReadInManySplits() throws Exception {
    String path = write("rows", "a,\"b\nc\"\n".repeat(100));
    for (String scheme : DropInTest.SCHEMES) {
      List<String> splits =
          Splits.read(new SplitscanTextInputFormat(), context(scheme + path, 85, List.of("csv=true")), true);
      check(splits.size() == 10 && !splits.contains(""), splits);
    }
    check(DropInTest.mappings().contains("libpcre2-8.so (deleted)"), "the jar's own PCRE2");
  }

  private static void aLongLookBackTakesFewSeeks() throws Exception {
    String field = "a,\""
        + "1,2\n".repeat(1_200_000);
    String path = "short://" + write("long field", "x\n" + field + "z\"\nb\n");
    FileSplit split = new FileSplit(new Path(path), field.length() - 20, 100, null);
    TestFileSystem.seeks = 0;
    checkEqual(field.length() + 5 + ":62;",
        Splits.read(new SplitscanTextInputFormat(), context(path, 1, List.of("csv=true")), split, true),
        path);
    check(TestFileSystem.seeks < 16, TestFileSystem.seeks + " seeks");
  }

  private static void badDataIsAFaultOfTheFile() throws Exception {
    String[][] cases = {{"a\n\"never closed\nb\n", "offset 2", "csv=true"},
        {"\""
                + "long\n".repeat(20) + "\"\n",
            "splitscan.max_quoted_length", "csv=true", "max_quoted_length=50"},
        {"abcd", "offset 3", "record_length=3"}};
    for (String[] bad : cases) {
      for (String scheme : DropInTest.SCHEMES) {
        TaskAttemptContext context =
            context(scheme + write("bad", bad[0]), 2, Arrays.asList(bad).subList(2, bad.length));
        checkFails(() -> readNewerApi(context), IOException.class, "bad", bad[1]);
      }
    }
  }

  private static void wrongPropertiesFailBeforeAnyTask() throws Exception {
    String[][] cases = {{"true or false", "csv=yes"}, {"splitscan.skip is '-1'", "skip=-1"},
        {"splitscan.record_length is '0'", "record_length=0"}, {"a number", "max_quoted_length=much"},
        {"one byte", "csv=true", "separator=||"}, {"one byte", "csv=true", "quote=\u00ab"},
        {"parenthesis", "record_start=("}, {"record_start", "record-start=a"}, {"csv", "escape=\\"},
        {"csv", "csv=true", "record_length=4"}};
    for (String[] wrong : cases) {
      TaskAttemptContext context =
          context(write("good", "a"), 9, Arrays.asList(wrong).subList(1, wrong.length));
      JobConf job = new JobConf(context.getConfiguration());
      for (Action plan : new Action[] {()
                                           -> new SplitscanTextInputFormat().getSplits(context),
               ()
                   -> new SplitscanCombineTextInputFormat().getSplits(context),
               () -> new splitscan.hadoop.mapred.SplitscanTextInputFormat().getSplits(job, 1)}) {
        checkFails(plan, IllegalStateException.class, wrong[0]);
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    scratch = new File(arguments[0]).getCanonicalFile();
    random = new Random(Long.parseLong(arguments[1]));
    for (Format format : FORMATS) {
      for (int round = 0; round < 30; round++) {
        theRecordsAtAnyCut(format, round < 2 ? 3000 : 1 + random.nextInt(20));
      }
    }
    aCsvFileIsReadInManySplits();
    aLongLookBackTakesFewSeeks();
    badDataIsAFaultOfTheFile();
    wrongPropertiesFailBeforeAnyTask();
    check(TestFileSystem.openStreams == 0, "the streams were closed");
  }
}
