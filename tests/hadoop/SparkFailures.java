// Spark's ignoreCorruptFiles and ignoreMissingFiles, with the stock formats and with the drop-ins.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

public final class SparkFailures {
  private static final byte[] TEXT = "a first line that is long enough\nand another\n".getBytes(UTF_8);
  private static final String[] FORMATS = {"stock", "stock, older API", "drop-in", "drop-in, older API"};

  private SparkFailures() {}

  private static JavaPairRDD<LongWritable, Text> open(JavaSparkContext spark, String format, String input) {
    boolean stock = format.startsWith("stock");
    if (format.endsWith("older API")) {
      Class<? extends org.apache.hadoop.mapred.TextInputFormat> older = stock
          ? org.apache.hadoop.mapred.TextInputFormat.class
          : splitscan.hadoop.mapred.SplitscanTextInputFormat.class;
      return spark.hadoopFile(input, older, LongWritable.class, Text.class, 1);
    }
    Class<? extends TextInputFormat> newer = stock ? TextInputFormat.class : SplitscanTextInputFormat.class;
    return spark.newAPIHadoopFile(input, newer, LongWritable.class, Text.class, spark.hadoopConfiguration());
  }

  /** Counts a healthy file and the named one, of which "gone" is deleted once the splits are planned. */
  private static String outcome(JavaSparkContext spark, String format, String name) throws IOException {
    File healthy = Splits.write(new File("healthy"), TEXT).getAbsoluteFile();
    File other = Splits.write(new File(name), TEXT).getAbsoluteFile();
    String scheme = name.equals("blockless") ? "short://" : "file://";
    JavaPairRDD<LongWritable, Text> records = open(spark, format, "file://" + healthy + "," + scheme + other);
    records.getNumPartitions();
    if (name.equals("gone")) {
      java.nio.file.Files.delete(other.toPath());
    }
    try {
      return records.count() + " records";
    } catch (Exception failure) {
      return failure.getCause().getClass().getSimpleName();
    }
  }

  private static void expect(JavaSparkContext spark, String format, String name, String expected)
      throws IOException {
    String found = outcome(spark, format, name);
    if (!found.equals(expected)) {
      throw new AssertionError(format + " on " + name + ": " + found + ", not " + expected);
    }
  }

  private static JavaSparkContext start(String option) {
    return new JavaSparkContext(new SparkConf()
                                    .setMaster("local[1]")
                                    .setAppName(option)
                                    .set("spark.files." + option, "true")
                                    .set("spark.hadoop.fs.short.impl", TestFileSystem.class.getName()));
  }

  public static void main(String[] arguments) throws IOException {
    try (JavaSparkContext spark = start("ignoreCorruptFiles")) {
      for (String format : FORMATS) {
        expect(spark, format, "not-gzip.gz", "2 records");
        expect(spark, format, "gone", "FileNotFoundException");
        expect(spark, format, "blockless", "BlockMissingException");
      }
      spark.hadoopConfiguration().set("splitscan.backend", "hyperscan");
      for (String format : FORMATS) {
        expect(spark, format, "second", format.startsWith("stock") ? "4 records" : "IllegalStateException");
      }
    }
    try (JavaSparkContext spark = start("ignoreMissingFiles")) {
      for (String format : FORMATS) {
        expect(spark, format, "gone", "2 records");
        expect(spark, format, "not-gzip.gz", "IOException");
      }
    }
  }
}
