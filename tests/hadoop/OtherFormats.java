import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.FixedLengthInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueLineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.util.StringUtils;

/** The program against Hadoop's other text formats, on seeded cases. Usage: SCRATCH SEED PROGRAM. */
public final class OtherFormats extends Checks {
  private static final int CASES = 300;
  private static final String FAILED = "failed\n";
  private static File scratch;
  private static Random random;
  private static String program;

  /** A file and one setting, for both sides. The program gets it as its own option or with -D, by chance. */
  private static final class Case {
    final TaskAttemptContext context;
    final List<String> arguments = new ArrayList<>();
    final byte[] content;

    Case(String name, byte[] content, int maxSplitSize, String property, String option, Object value)
        throws IOException {
      this.content = content;
      File file = new File(scratch, name);
      context = Splits.context(file.getPath(), null, maxSplitSize);
      context.getConfiguration().set(property, value.toString());
      Splits.writeByName(file, content, context.getConfiguration());
      arguments.add(random.nextBoolean() ? option + "=" + value : "-D" + property + "=" + value);
      arguments.addAll(List.of("--max-split-size=" + maxSplitSize, file.getPath()));
    }

    String run(String... command) throws Exception {
      List<String> words = new ArrayList<>(List.of(program));
      words.addAll(List.of(command));
      words.addAll(arguments);
      Process process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return process.waitFor() == 0 ? output : output + FAILED;
    }

    /** As `cat --with-split --hex` prints them. */
    <K, V> String read(InputFormat<K, V> format) throws Exception {
      StringBuilder lines = new StringBuilder();
      List<InputSplit> splits = format.getSplits(context);
      for (int i = 0; i < splits.size(); i++) {
        try (RecordReader<K, V> reader = format.createRecordReader(splits.get(i), context)) {
          reader.initialize(splits.get(i), context);
          while (reader.nextKeyValue()) {
            lines.append(
                i + "\t" + show(reader.getCurrentKey()) + "\t" + show(reader.getCurrentValue()) + "\n");
          }
        } catch (IOException failure) {
          return lines + FAILED;
        }
      }
      return lines.toString();
    }

    @Override
    public String toString() {
      return arguments + " on " + StringUtils.byteToHexString(content);
    }
  }

  private OtherFormats() {}

  private static String show(Object field) {
    if (field instanceof BinaryComparable) {
      BinaryComparable bytes = (BinaryComparable) field;
      return StringUtils.byteToHexString(bytes.getBytes(), 0, bytes.getLength());
    }
    return field.toString();
  }

  private static String anyOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String records(Case test) throws Exception {
    return test.run("cat", "--with-split", "--with-offset", "--hex");
  }

  private static Case nLineCase(String name, String text, int lines) throws IOException {
    return new Case(name, text.getBytes(UTF_8), 1 + random.nextInt(20), NLineInputFormat.LINES_PER_MAP,
        "--lines-per-split", lines);
  }

  private static void nLine() throws Exception {
    String text = Answers.randomText(random, null, 30);
    boolean startsWithOneByteLine =
        text.matches("(?s)[\r\n].*") && !text.startsWith("\r\n"); // see differences()
    Case test = nLineCase("lines", text, (startsWithOneByteLine ? 2 : 1) + random.nextInt(5));
    List<String> expected = new ArrayList<>();
    for (InputSplit split : new NLineInputFormat().getSplits(test.context)) {
      expected.add(((FileSplit) split).getStart() + "+" + split.getLength());
    }
    List<String> found = new ArrayList<>();
    test.run("splits")
        .lines()
        .skip(1)
        .map(line -> line.trim().split(" +"))
        .forEach(fields -> found.add(fields[1] + "+" + fields[2]));
    checkEqual(expected, found, test);
    checkEqual(test.read(new NLineInputFormat()), records(test), test);
  }

  private static void fixedLength() throws Exception {
    int length = 1 + random.nextInt(random.nextBoolean() ? 4 : 40);
    int partial = random.nextInt(6) == 0 ? random.nextInt(length) : 0;
    byte[] content = new byte[length * random.nextInt(12) + partial];
    random.nextBytes(content);
    // Starts that would be a byte order mark or a codec's signature in any other format.
    byte[] start = StringUtils.hexStringToByte(anyOf("", "", "efbbbf", "fffe", "1f8b08", "425a6839"));
    System.arraycopy(start, 0, content, 0, Math.min(start.length, content.length));
    String name = "fixed" + anyOf("", "", "", "", "", ".gz", ".bz2", ".deflate", ".snappy", ".lz4");
    Case test = new Case(name, content, 1 + random.nextInt(3 * length + 1),
        FixedLengthInputFormat.FIXED_RECORD_LENGTH, "--record-length", length);
    checkEqual(test.read(new FixedLengthInputFormat()), records(test), test);
  }

  private static Case keyValueCase(String name, String text, String separator) throws IOException {
    return new Case(name, text.getBytes(UTF_8), 1 + random.nextInt(20),
        KeyValueLineRecordReader.KEY_VALUE_SEPARATOR, "--key-separator", separator);
  }

  private static String pairs(Case test) throws Exception {
    return test.run("cat", "--with-split", "--key-value", "--hex");
  }

  private static void keyValue() throws Exception {
    String text = Answers.randomText(random, null, 30).replace("x", "\t").replace("y", ",");
    Case test = keyValueCase("pairs" + anyOf("", "", ".gz"), text, anyOf("\t", "\t", ",", "z"));
    checkEqual(test.read(new KeyValueTextInputFormat()), pairs(test), test);
  }

  private static void checkDiffers(Case test, InputFormat<?, ?> format, String hadoops, String ours)
      throws Exception {
    checkEqual(hadoops, test.read(format), test);
    checkEqual(ours, format instanceof KeyValueTextInputFormat ? pairs(test) : records(test), test);
  }

  private static Case endedByCommas(Case test) {
    test.context.getConfiguration().set(Splits.DELIMITER, ",");
    test.arguments.add("-D" + Splits.DELIMITER + "=,");
    return test;
  }

  /** Those that docs/semantics.md lists. */
  private static void differences() throws Exception {
    InputFormat<?, ?> nLine = new NLineInputFormat();
    checkDiffers(nLineCase("lines", "\na\n", 1), nLine, "0\t0\t\n1\t0\t\n1\t1\t61\n", "0\t0\t\n0\t1\t61\n");
    checkDiffers(nLineCase("lines.gz", "a\nb\n", 1), nLine, "0\t0\t61\n", "0\t0\t61\n0\t2\t62\n");
    checkDiffers(
        endedByCommas(nLineCase("lines", "a,b", 1)), nLine, "0\t0\t612c62\n", "0\t0\t61\n1\t2\t62\n");
    InputFormat<?, ?> keyValue = new KeyValueTextInputFormat();
    checkDiffers(endedByCommas(keyValueCase("pairs.gz", "a,b", "\t")), keyValue, "0\t612c62\t\n",
        "0\t61\t\n0\t62\t\n");
    checkDiffers(keyValueCase("pairs.gz", "a::b", "::"), keyValue, "0\t61\t3a62\n", FAILED);
  }

  public static void main(String[] arguments) throws Exception {
    scratch = new File(arguments[0]).getCanonicalFile();
    random = new Random(Long.parseLong(arguments[1]));
    program = arguments[2];
    for (int i = 0; i < CASES; i++) {
      nLine();
      fixedLength();
      keyValue();
    }
    differences();
  }
}
