import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.StringUtils;

/**
 * Prints what real Hadoop makes of seeded cases, for test_hadoop_answers.c. Usage: SCRATCH SEED COUNT. Each
 * line has fields between tabs:
 *
 * <pre>
 * records|values|differs  TEXT  DELIMITER  MAX_LINE_LENGTH  MAX_SPLIT_SIZE  records, with / between splits
 * plain|combined  NAME:LENGTH,...  MIN_SIZE  BLOCK_SIZE  MAX_SIZE  NAME:START+LENGTH; with / between splits
 * </pre>
 */
public final class Answers {
  /** Hadoop is right about these wherever the cuts fall: the first byte of each does not come again. */
  static final String[] SAFE_DELIMITERS = {
      null, null, null, ",", "\n", "\r\n", "ab", "</r>", "abb", "\u00e9"};
  /** These overlap themselves, so Hadoop is right about them only in a file that is not cut. */
  private static final String[] OVERLAPPING_DELIMITERS = {"||", "\n\n", "aba", "|+|"};
  private static final int UNCUT = 9999;

  private static File scratch;
  private static Random random;

  private Answers() {}

  static String randomText(Random from, String delimiter, int pieces) {
    String pattern = delimiter == null ? "\r\n" : delimiter;
    StringBuilder text = new StringBuilder(from.nextInt(8) == 0 ? "\ufeff" : "");
    for (int i = from.nextInt(pieces); i > 0; i--) {
      int at = from.nextInt(pattern.length());
      String[] choices = {pattern, pattern.substring(0, at), pattern.substring(at), "x", "yz", "\0", "\n"};
      text.append(choices[from.nextInt(choices.length)]);
    }
    return text.toString();
  }

  private static String hex(String text) {
    return text == null ? "" : StringUtils.byteToHexString(text.getBytes(UTF_8));
  }

  private static void records(String kind, String text, String delimiter, int maxLineLength, int maxSplitSize)
      throws Exception {
    File file = Splits.write(new File(scratch, "text"), text.getBytes(UTF_8));
    TaskAttemptContext context = Splits.context(file.getPath(), delimiter, maxSplitSize);
    if (maxLineLength > 0) {
      context.getConfiguration().setInt(LineRecordReader.MAX_LINE_LENGTH, maxLineLength);
    }
    List<String> splits = Splits.read(new TextInputFormat(), context, !kind.equals("values"));
    System.out.printf("%s\t%s\t%s\t%d\t%d\t%s%n", kind, hex(text), hex(delimiter), maxLineLength,
        maxSplitSize, String.join("/", splits));
  }

  private static void randomRecords() throws Exception {
    int kind = random.nextInt(10);
    String[] delimiters = kind == 0 ? OVERLAPPING_DELIMITERS : SAFE_DELIMITERS;
    String delimiter = delimiters[random.nextInt(delimiters.length)];
    String text = randomText(random, delimiter, 16);
    if (kind == 1) { // Hadoop's keys go wrong after a skipped record, and its cuts inside one
      records("values", text, delimiter, 2 + random.nextInt(6), UNCUT);
    } else {
      records("records", text, delimiter, 0, kind == 0 ? UNCUT : 1 + random.nextInt(12));
    }
  }

  private static String describe(InputSplit split) {
    if (split instanceof FileSplit) {
      FileSplit file = (FileSplit) split;
      return file.getPath().getName() + ":" + file.getStart() + "+" + file.getLength() + ";";
    }
    CombineFileSplit ranges = (CombineFileSplit) split;
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < ranges.getNumPaths(); i++) {
      text.append(describe(new FileSplit(ranges.getPath(i), ranges.getOffset(i), ranges.getLength(i), null)));
    }
    return text.toString();
  }

  private static void randomPlan(boolean combined) throws Exception {
    List<String> paths = new ArrayList<>();
    List<String> files = new ArrayList<>();
    int maxSize = random.nextInt(6) == 0 ? UNCUT : 10 * (4 + random.nextInt(30));
    for (int i = random.nextInt(5); i >= 0; i--) {
      String name = i + new String[] {"", "", ".gz", ".bz2"}[random.nextInt(4)];
      int nearSlop = maxSize * 11 / 10 + random.nextInt(2);
      // Hadoop may put an empty file into any combined split.
      int length = random.nextInt(4) == 0 && maxSize < UNCUT
          ? nearSlop
          : Math.max(random.nextInt(600) - 60, combined ? 1 : 0);
      paths.add(Splits.write(new File(scratch, name), new byte[length]).getPath());
      files.add(name + ":" + length);
    }
    int minSize = random.nextInt(4) == 0 ? 1 + random.nextInt(200) : 1;
    int blockSize = 60 + random.nextInt(500);
    TaskAttemptContext context = Splits.context(String.join(",", paths), null, maxSize);
    Configuration conf = context.getConfiguration();
    conf.setLong(FileInputFormat.SPLIT_MINSIZE, minSize);
    conf.setLong("fs.local.block.size", blockSize);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    List<String> splits = new ArrayList<>();
    for (InputSplit split :
        (combined ? new CombineTextInputFormat() : new TextInputFormat()).getSplits(context)) {
      splits.add(describe(split));
    }
    System.out.printf("%s\t%s\t%d\t%d\t%d\t%s%n", combined ? "combined" : "plain", String.join(",", files),
        minSize, blockSize, maxSize, String.join("/", splits));
  }

  public static void main(String[] arguments) throws Exception {
    scratch = new File(arguments[0]).getAbsoluteFile();
    random = new Random(Long.parseLong(arguments[1]));
    records("differs", "a|||b||c", "||", 0, 2);
    records("differs", "xaaaby", "aab", 0, 3);
    records("differs", "ab\nlonglong\nx\n", null, 4, 5);
    records("differs", "ab\nabc\nx\n", null, 4, UNCUT);
    for (int i = Integer.parseInt(arguments[2]); i > 0; i--) {
      if (i % 10 < 2) {
        randomPlan(i % 10 == 0);
      } else {
        randomRecords();
      }
    }
  }
}
