// Times a Spark count with the stock format and with the drop-in, for readers/hadoop/benchmark.
import java.util.Arrays;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

public final class SparkCount {
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 9;

  private SparkCount() {}

  public static void main(String[] arguments) {
    double[][] seconds = new double[2][ROUNDS];
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("count"))) {
      spark.hadoopConfiguration().setInt("io.file.buffer.size", 128 * 1024);
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        long[] counts = new long[2];
        for (int side = 0; side < 2; side++) {
          Class<? extends TextInputFormat> format =
              side == 0 ? TextInputFormat.class : SplitscanTextInputFormat.class;
          long start = System.nanoTime();
          counts[side] = spark
                             .newAPIHadoopFile(arguments[0], format, LongWritable.class, Text.class,
                                 spark.hadoopConfiguration())
                             .count();
          seconds[side][Math.max(round, 0)] = (System.nanoTime() - start) / 1e9;
        }
        if (counts[0] != counts[1]) {
          throw new IllegalStateException("the counts differ: " + Arrays.toString(counts));
        }
      }
    }
    Arrays.sort(seconds[0]);
    Arrays.sort(seconds[1]);
    double gigabytes = new java.io.File(arguments[0]).length() / 1e9;
    double stock = gigabytes / seconds[0][ROUNDS / 2];
    double ours = gigabytes / seconds[1][ROUNDS / 2];
    System.out.printf(
        "A Spark count of %.2f GB of `log` on two executors, median of %d: %.2f GB/s with TextInputFormat and "
            + "%.2f GB/s with the drop-in, %.2fx.%n",
        gigabytes, ROUNDS, stock, ours, ours / stock);
  }
}
