import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import splitscan.hadoop.mapreduce.SplitscanCombineTextInputFormat;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/**
 * The drop-in formats against the stock ones. Usage: SCRATCH TEXT_FILE. It leaves TEXT_FILE compressed in
 * SCRATCH.
 */
public final class DropInTest {
  private static final Random RANDOM = new Random(1);
  private static File scratch;
  private static byte[] sample;

  private DropInTest() {}

  /** A codec that the C library cannot know. */
  public static final class PrivateCodec extends DefaultCodec {
    @Override
    public String getDefaultExtension() {
      return ".private";
    }
  }

  private interface Action {
    void run() throws Exception;
  }

  private static void check(boolean holds, Object what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }

  private static void checkFails(Action action, String path, String cause) throws Exception {
    try {
      action.run();
    } catch (IOException failure) {
      check(failure.getMessage().contains(path) && failure.getMessage().contains(cause), failure);
      return;
    }
    throw new AssertionError("no IOException about " + cause);
  }

  private static TaskAttemptContext context(String path, String delimiter, long maxSplitSize) {
    TaskAttemptContext context = Splits.context(path, delimiter, maxSplitSize);
    context.getConfiguration().set("fs.short.impl", TestFileSystem.class.getName());
    context.getConfiguration().set("io.compression.codecs", PrivateCodec.class.getName());
    return context;
  }

  private static List<String> readOlderApi(
      org.apache.hadoop.mapred.TextInputFormat format, Configuration conf, int count) throws IOException {
    JobConf job = new JobConf(conf);
    format.configure(job);
    List<String> splits = new ArrayList<>();
    for (org.apache.hadoop.mapred.InputSplit split : format.getSplits(job, count)) {
      StringBuilder records = new StringBuilder();
      try (org.apache.hadoop.mapred.RecordReader<LongWritable, Text> reader =
               format.getRecordReader(split, job, Reporter.NULL)) {
        LongWritable key = reader.createKey();
        Text value = reader.createValue();
        while (reader.next(key, value)) {
          records.append(Splits.note(key, value, true));
        }
      }
      splits.add(records.toString());
    }
    return splits;
  }

  private static void sameRecordsSplitBySplit() throws Exception {
    String[] backends = {"auto", "read,buffer=3", "mmap", "mmap+scalar,threads=2"};
    for (int round = 0; round < 400; round++) {
      String delimiter = Answers.SAFE_DELIMITERS[RANDOM.nextInt(Answers.SAFE_DELIMITERS.length)];
      byte[] text = Answers.randomText(RANDOM, delimiter, round % 20 < 2 ? 40000 : 40).getBytes(UTF_8);
      String local = Splits.write(new File(scratch, "te xt"), text).getPath();
      long size = 1 + text.length / 6 + RANDOM.nextInt(text.length / 2 + 1);
      TaskAttemptContext stock = context(local, delimiter, size);
      TaskAttemptContext ours = context(round % 2 == 0 ? local : "short://" + local, delimiter, size);
      ours.getConfiguration().set("splitscan.backend", backends[round / 2 % backends.length]);
      check(Splits.read(new TextInputFormat(), stock, true)
                .equals(Splits.read(new SplitscanTextInputFormat(), ours, true)),
          round);
      check(Splits.read(new CombineTextInputFormat(), stock, true)
                .equals(Splits.read(new SplitscanCombineTextInputFormat(), ours, true)),
          round);
      check(readOlderApi(
                new org.apache.hadoop.mapred.TextInputFormat(), stock.getConfiguration(), 1 + round % 5)
                .equals(readOlderApi(new splitscan.hadoop.mapred.SplitscanTextInputFormat(),
                    ours.getConfiguration(), 1 + round % 5)),
          round);
    }
    check(TestFileSystem.reads > 0 && TestFileSystem.openStreams == 0, "the streams were used, and closed");
  }

  private static List<String> readOurs(TaskAttemptContext context, boolean withKeys) throws Exception {
    return Splits.read(new SplitscanTextInputFormat(), context, withKeys);
  }

  private static void propertiesAreHonoured() throws Exception {
    String path = Splits.write(new File(scratch, "lines"), "ab\nlonglong\nx\n".getBytes(UTF_8)).getPath();
    TaskAttemptContext context = context(path, null, 5);
    context.getConfiguration().setInt(LineRecordReader.MAX_LINE_LENGTH, 4);
    check(String.join("/", readOurs(context, true)).equals("0:6162;//12:78;"), "the max line length");
    context.getConfiguration().set("splitscan.backend", "hyperscan");
    checkFails(() -> readOurs(context, true), path, "not built");
  }

  private static void hadoopsOwnCodecs() throws Exception {
    String plain = Splits.write(new File(scratch, "plain"), sample).getPath();
    String expected =
        String.join("", Splits.read(new TextInputFormat(), context(plain, null, 1 << 30), false));
    for (String suffix : new String[] {".gz", ".deflate", ".bz2", ".snappy", ".lz4", ".private"}) {
      String path = new File(scratch, "by-hadoop" + suffix).getPath();
      CompressionCodecFactory codecs = new CompressionCodecFactory(context(path, null, 1).getConfiguration());
      try (OutputStream out =
               codecs.getCodec(new Path(path)).createOutputStream(Files.newOutputStream(Paths.get(path)))) {
        out.write(sample, 0, 1000);
        out.write(sample, 1000, sample.length - 1000);
      }
      for (String scheme : new String[] {"", "short://"}) {
        List<String> splits = readOurs(context(scheme + path, null, 150_000), false);
        check(String.join("", splits).equals(expected) && (splits.size() > 1) == suffix.equals(".bz2"),
            scheme + path);
      }
    }
    check(TestFileSystem.openStreams == 0, "the streams were closed");
  }

  private static void checksumsStillApply() throws Exception {
    File file = new File(scratch, "summed");
    TaskAttemptContext context = context(file.getPath(), null, 1 << 30);
    try (
        OutputStream out = FileSystem.getLocal(context.getConfiguration()).create(new Path(file.getPath()))) {
      out.write(sample);
    }
    check(readOurs(context, true).equals(Splits.read(new TextInputFormat(), context, true)),
        "with a checksum file");
    try (RandomAccessFile damaged = new RandomAccessFile(file, "rw")) {
      damaged.seek(5000);
      damaged.write(0);
    }
    checkFails(() -> readOurs(context, true), "summed", "Checksum");
  }

  private static RecordReader<LongWritable, Text> open(TaskAttemptContext context, InputSplit split)
      throws Exception {
    RecordReader<LongWritable, Text> reader =
        new SplitscanTextInputFormat().createRecordReader(split, context);
    reader.initialize(split, context);
    return reader;
  }

  private static RecordReader<LongWritable, Text> openSample(File file) throws Exception {
    TaskAttemptContext context = context(Splits.write(file, sample).getPath(), null, 1 << 30);
    return open(context, new SplitscanTextInputFormat().getSplits(context).get(0));
  }

  private static void failuresAreIoExceptions() throws Exception {
    String broken = "short://" + Splits.write(new File(scratch, "broken"), sample).getPath();
    checkFails(() -> readOurs(context(broken, null, 1 << 30), true), "broken", "the datanode has gone");
    File file = new File(scratch, "rotated");
    try (RecordReader<LongWritable, Text> reader = openSample(file);
         RandomAccessFile cut = new RandomAccessFile(file, "rw")) {
      check(reader.nextKeyValue(), "a first record");
      check(new String(Files.readAllBytes(Paths.get("/proc/self/maps")), UTF_8).contains(file.getPath()),
          "a native mapping");
      cut.setLength(0);
      checkFails(() -> {
        while (reader.nextKeyValue()) {
          check(reader.getCurrentValue().getLength() > 0, "a record");
        }
      }, "rotated", "truncated");
    }
  }

  @SuppressWarnings("deprecation")
  private static long bytesRead() {
    return FileSystem.getAllStatistics()
        .stream()
        .filter(s -> s.getScheme().equals("file"))
        .mapToLong(s -> s.getBytesRead())
        .sum();
  }

  private static void progressAndBytesRead() throws Exception {
    long before = bytesRead();
    try (RecordReader<LongWritable, Text> reader = openSample(new File(scratch, "watched"))) {
      while (reader.nextKeyValue()) {
        check(Math.abs(reader.getProgress() - reader.getCurrentKey().get() / (double) sample.length) < 0.05,
            "progress");
      }
      check(reader.getProgress() == 1 && bytesRead() - before == sample.length, "the figures at the end");
    }
  }

  private static long residentKilobytes() throws IOException {
    return 4
        * Long.parseLong(new String(Files.readAllBytes(Paths.get("/proc/self/statm")), UTF_8).split(" ")[1]);
  }

  /**
   * Each reader touches a buffer of 256 KB, so a leak would come to 750 MB. The heap is fixed and
   * pre-touched.
   */
  private static void closingFreesNativeMemory() throws Exception {
    TaskAttemptContext context = context(new File(scratch, "watched").getPath(), null, 1 << 30);
    context.getConfiguration().set("splitscan.backend", "read");
    InputSplit split = new SplitscanTextInputFormat().getSplits(context).get(0);
    long before = residentKilobytes();
    int descriptors = new File("/proc/self/fd").list().length;
    for (int i = 0; i < 3000; i++) {
      RecordReader<LongWritable, Text> reader = open(context, split);
      reader.nextKeyValue();
      reader.close();
      reader.close();
    }
    check(
        residentKilobytes() - before < 100_000 && new File("/proc/self/fd").list().length <= descriptors + 2,
        "no leak");
  }

  public static void main(String[] arguments) throws Exception {
    scratch = new File(arguments[0]).getCanonicalFile();
    sample = Files.readAllBytes(Paths.get(arguments[1]));
    sameRecordsSplitBySplit();
    propertiesAreHonoured();
    hadoopsOwnCodecs();
    checksumsStillApply();
    failuresAreIoExceptions();
    progressAndBytesRead();
    closingFreesNativeMemory();
  }
}
