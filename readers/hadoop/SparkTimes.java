// Times Spark with its own readers and with Splitscan's, for readers/hadoop/benchmark. It prints Markdown.
import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/** Each input is four arguments: NAME PATH BYTES_OF_TEXT TEXT_TO_FIND. */
public final class SparkTimes {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 7;

  private SparkTimes() {}

  /** The median GB/s of each side. They take turns, and must give one answer. */
  private static double[] speeds(double gigabytes, Supplier<Long> stock, Supplier<Long> ours) {
    double[][] seconds = new double[2][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      long[] counts = new long[2];
      for (int side = 0; side < 2; side++) {
        long start = System.nanoTime();
        counts[side] = (side == 0 ? stock : ours).get();
        seconds[side][Math.max(round, 0)] = (System.nanoTime() - start) / 1e9;
      }
      if (counts[0] != counts[1] || counts[0] == 0) {
        throw new IllegalStateException("the counts are " + Arrays.toString(counts));
      }
    }
    Arrays.sort(seconds[0]);
    Arrays.sort(seconds[1]);
    return new double[] {gigabytes / seconds[0][ROUNDS / 2], gigabytes / seconds[1][ROUNDS / 2]};
  }

  private static void printRow(String name, double gigabytes, String job, double[] speeds) {
    System.out.printf(Locale.ROOT, "| %s | %.2f | %s | %.2f | %.2f | %.2f |%n", name, gigabytes, job,
        speeds[0], speeds[1], speeds[1] / speeds[0]);
  }

  private static Row digest(Dataset<Row> rows) {
    return rows.selectExpr("count(*)", "sum(hash(value))").first();
  }

  private static void timeDataFrames(
      SparkSession spark, String name, String path, double gigabytes, String wanted) {
    Function<String, Dataset<Row>> read = format -> spark.read().format(format).load(path);
    if (!digest(read.apply("text")).equals(digest(read.apply("splitscan")))) {
      throw new IllegalStateException("the rows of " + name + " differ");
    }
    Function<String, Long> count = format -> read.apply(format).filter(col("value").contains(wanted)).count();
    printRow(name, gigabytes, "DataFrame: count the rows with `" + wanted + "`",
        speeds(gigabytes, () -> count.apply("text"), () -> count.apply("splitscan")));
  }

  private static void timeRdds(JavaSparkContext spark, String name, String path, double gigabytes) {
    Function<Class<? extends TextInputFormat>, Long> count = format
        -> spark.newAPIHadoopFile(path, format, LongWritable.class, Text.class, spark.hadoopConfiguration())
               .count();
    printRow(name, gigabytes, "RDD: count",
        speeds(gigabytes,
            () -> count.apply(TextInputFormat.class), () -> count.apply(SplitscanTextInputFormat.class)));
  }

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = SparkSession.builder()
                                  .config("spark.scheduler.minRegisteredResourcesRatio", "1")
                                  .config("spark.cores.max", "2")
                                  .getOrCreate()) {
      JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
      context.hadoopConfiguration().setInt("io.file.buffer.size", 128 * 1024);
      System.out.printf(
          "Whole jobs in Spark %s, on two executor processes, median of %d. The stock readers are "
              + "`spark.read.text`%nand `TextInputFormat`.%n%n"
              + "| input | GB of text | job | stock GB/s | Splitscan GB/s | x stock |%n"
              + "|---|--:|---|--:|--:|--:|%n",
          spark.version(), ROUNDS);
      for (int i = 0; i < arguments.length; i += 4) {
        timeDataFrames(
            spark, arguments[i], arguments[i + 1], Long.parseLong(arguments[i + 2]) / 1e9, arguments[i + 3]);
      }
      timeRdds(context, arguments[0], arguments[1], Long.parseLong(arguments[2]) / 1e9);
    }
  }
}
