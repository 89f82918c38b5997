import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.BlockMissingException;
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
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import splitscan.hadoop.mapreduce.SplitscanCombineTextInputFormat;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/**
 * The drop-in formats against the stock ones. Usage: SCRATCH TEXT_FILE. It leaves TEXT_FILE compressed in
 * SCRATCH.
 */
public final class DropInTest extends Checks {
  private static final Random RANDOM = new Random(1);
  static final String[] SCHEMES = {"", "short://"};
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

  static TaskAttemptContext context(String path, String delimiter, long maxSplitSize) {
    TaskAttemptContext context = Splits.context(path, delimiter, maxSplitSize);
    context.getConfiguration().set("fs.short.impl", TestFileSystem.class.getName());
    context.getConfiguration().set("io.compression.codecs", PrivateCodec.class.getName());
    return context;
  }

  static List<String> readOlderApi(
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
        // Hive asks for the position before each row, and takes 0 for the start of the file.
        for (long position = reader.getPos(); reader.next(key, value); position = reader.getPos()) {
          records.append(position).append('=').append(Splits.note(key, value, true));
        }
        org.apache.hadoop.mapred.FileSplit range = (org.apache.hadoop.mapred.FileSplit) split;
        check(reader.getPos() >= range.getStart() + range.getLength(), "the position at the end");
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
      for (String scheme : SCHEMES) {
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
    checkFails(() -> readOurs(context, true), ChecksumException.class, "summed");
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

  private static String write(String name, byte[] content) throws IOException {
    return Splits.write(new File(scratch, name), content).getPath();
  }

  private static TaskAttemptContext contextWith(String path, String property, String value) {
    TaskAttemptContext context = context(path, null, 150_000);
    context.getConfiguration().set(property, value);
    return context;
  }

  private static String readSplit(TextInputFormat format, String path, long start, long length)
      throws Exception {
    return Splits.read(
        format, context(path, null, 1), new FileSplit(new Path(path), start, length, null), true);
  }

  private static void checkSameSplit(String path, long start, long length) throws Exception {
    String expected = readSplit(new TextInputFormat(), path, start, length);
    check(!expected.isEmpty()
            && readSplit(new SplitscanTextInputFormat(), path, start, length).equals(expected),
        path + " from " + start + " for " + length);
  }

  private static void theStreamsOwnExceptionIsPassedOn() throws Exception {
    String broken = "short://" + write("broken", sample);
    checkFails(
        () -> readOurs(context(broken, null, 1 << 30), true), IOException.class, "the datanode has gone");
    String blockless = "short://" + write("blockless", sample);
    checkFails(
        () -> readOurs(context(blockless, null, 1 << 30), true), BlockMissingException.class, "no node");
    check(TestFileSystem.openStreams == 0, "the streams were closed");
  }

  private static void aMissingFileIsNotFound() {
    for (String scheme : SCHEMES) {
      for (long length : new long[] {0, 10}) {
        checkFails(()
                       -> readSplit(new SplitscanTextInputFormat(), scheme + scratch + "/gone", 0, length),
            FileNotFoundException.class, "gone");
      }
    }
  }

  private static void faultsOfTheSetUpAreUnchecked() throws Exception {
    String path = write("healthy", sample);
    String[][] cases = {{"backend", "hyperscan", "not built"}, {"backend", "fast", "fast"},
        {"codec", "rar", "rar"}, {"encoding", "no-such-encoding", "no-such-encoding"}};
    for (String[] wrong : cases) {
      checkFails(()
                     -> readOurs(contextWith(path, "splitscan." + wrong[0], wrong[1]), true),
          IllegalStateException.class, wrong[2]);
    }
  }

  private static void aFileBeingWrittenKeepsItsLastRecordWhole() throws Exception {
    String path = "short://" + write("open", "first\nsecond record\nthird\n".getBytes(UTF_8));
    for (int size = 1; size < 15; size++) {
      List<String> splits = readOurs(context(path, null, size), true);
      check(splits.equals(Splits.read(new TextInputFormat(), context(path, null, size), true)), splits);
      check(String.join("", splits).equals("0:6669727374;6:7365636f6e64207265636f7264;"), splits);
    }
  }

  private static void aSplitMayPassTheEnd() throws Exception {
    String path = write("five", "a\nb\nc".getBytes(UTF_8));
    for (String scheme : SCHEMES) {
      checkSameSplit(scheme + path, 0, 6);
      checkSameSplit(scheme + path, 1, 100);
      checkSameSplit(scheme + path, 0, Long.MAX_VALUE);
      checkSameSplit(scheme + path, 2, Long.MAX_VALUE - 2);
      check(readSplit(new SplitscanTextInputFormat(), scheme + path, 5, 9).isEmpty(), "a split at the end");
      for (TextInputFormat format :
          new TextInputFormat[] {new TextInputFormat(), new SplitscanTextInputFormat()}) {
        checkFails(() -> readSplit(format, scheme + path, 6, 9), EOFException.class);
      }
    }
  }

  private static byte[] gzip(byte[] text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text);
    }
    return bytes.toByteArray();
  }

  private static void aGzipFileThatGrewIsReadWhole() throws Exception {
    String path = write("grown.gz", gzip("a\nb\n".getBytes(UTF_8)));
    long planned = new File(path).length();
    Files.write(Paths.get(path), gzip("c\n".getBytes(UTF_8)), StandardOpenOption.APPEND);
    for (String scheme : SCHEMES) {
      check(readSplit(new SplitscanTextInputFormat(), scheme + path, 0, planned).equals("0:61;2:62;4:63;"),
          scheme);
    }
  }

  private static void theContentDecidesWhatAFileIs() throws Exception {
    String plain = write("plain", sample);
    String expected = readSplit(new TextInputFormat(), plain, 0, sample.length);
    Process xz = new ProcessBuilder("xz", "-0fk", plain).inheritIO().start();
    check(xz.waitFor() == 0, "xz");
    for (String path : new String[] {write("app.log.gz.1", gzip(sample)), plain + ".xz"}) {
      for (String scheme : SCHEMES) {
        List<String> splits = readOurs(context(scheme + path, null, 150_000), true);
        check(splits.get(0).equals(expected) && String.join("", splits).equals(expected), scheme + path);
      }
    }
    check(mappings().contains("liblzma.so (deleted)"), "the jar's own liblzma");
  }

  private static void theCodecAndTheEncodingMayBeNamed() throws Exception {
    List<String> expected = readOurs(context(write("plain", sample), null, 150_000), true);
    String misnamed = write("plain.gz", sample);
    checkFails(()
                   -> readOurs(context(misnamed, null, 150_000), true),
        IOException.class, misnamed, "splitscan.codec=none");
    check(expected.size() > 1, "several splits");
    for (String path : new String[] {misnamed, write("plain.private", sample)}) {
      check(readOurs(contextWith(path, "splitscan.codec", "none"), true).equals(expected), path);
    }
    String zlib = write("zlib", Files.readAllBytes(new File(scratch, "by-hadoop.deflate").toPath()));
    check(readOurs(contextWith(zlib, "splitscan.codec", "deflate"), true)
              .equals(Arrays.asList(String.join("", expected))),
        "a codec that has no signature");
    String latin = write("latin", new byte[] {(byte) 0xe9, '\n', 'x'});
    for (String scheme : SCHEMES) {
      check(readOurs(contextWith(scheme + latin, "splitscan.encoding", "ISO-8859-1"), true)
                .equals(Arrays.asList("0:c3a9;3:78;")),
          "an encoding");
    }
  }

  static String mappings() throws IOException {
    return new String(Files.readAllBytes(Paths.get("/proc/self/maps")), UTF_8);
  }

  /** The file is large enough for "auto" to map it outside a JVM. */
  private static void onlyANamedBackendMapsAndTruncationFailsEitherWay() throws Exception {
    File file = new File(scratch, "rotated");
    for (String backend : new String[] {"auto", "mmap"}) {
      write(file.getName(), sample);
      for (int copies = 1; copies < 16; copies++) {
        Files.write(file.toPath(), sample, StandardOpenOption.APPEND);
      }
      try (RecordReader<LongWritable, Text> reader =
               open(contextWith(file.getPath(), "splitscan.backend", backend),
                   new FileSplit(new Path(file.getPath()), 0, file.length(), null));
           RandomAccessFile cut = new RandomAccessFile(file, "rw")) {
        check(reader.nextKeyValue(), "a first record");
        check(mappings().contains(file.getPath()) == backend.equals("mmap"), "a mapping with " + backend);
        cut.setLength(0);
        checkFails(() -> {
          while (reader.nextKeyValue()) {
            check(reader.getCurrentValue().getLength() > 0, "a record");
          }
        }, IOException.class, "rotated", "truncated");
      }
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
    theStreamsOwnExceptionIsPassedOn();
    aMissingFileIsNotFound();
    faultsOfTheSetUpAreUnchecked();
    aFileBeingWrittenKeepsItsLastRecordWhole();
    aSplitMayPassTheEnd();
    aGzipFileThatGrewIsReadWhole();
    theContentDecidesWhatAFileIs();
    theCodecAndTheEncodingMayBeNamed();
    onlyANamedBackendMapsAndTruncationFailsEitherWay();
    progressAndBytesRead();
    closingFreesNativeMemory();
  }
}
