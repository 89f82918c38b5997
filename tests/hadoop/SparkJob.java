import java.io.File;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;
import splitscan.hadoop.mapreduce.SplitscanTextInputFormat;

/** The drop-in formats on real executors, with a task that fails in mid-split. Usage: INPUT. */
public final class SparkJob {
  /** Not one of the first two, which go to one executor each and so show that both can read. */
  private static final int FAILING_PARTITION = 2;

  private SparkJob() {}

  /** As "count and digest of the records|attempt|process". */
  private static Iterator<String> summarise(Iterator<Tuple2<LongWritable, Text>> records, boolean failOnce) {
    TaskContext task = TaskContext.get();
    long count = 0;
    long digest = 0;
    for (; records.hasNext(); count++) {
      Tuple2<LongWritable, Text> record = records.next();
      digest = 31 * (31 * digest + record._1().get()) + record._2().hashCode();
      if (failOnce && count == 100 && task.partitionId() == FAILING_PARTITION && task.attemptNumber() == 0) {
        throw new IllegalStateException("a planned failure");
      }
    }
    return Collections
        .singleton(count + " " + digest + "|" + task.attemptNumber() + "|" + ProcessHandle.current().pid())
        .iterator();
  }

  private static List<String> field(List<String> summaries, int index) {
    return summaries.stream().map(summary -> summary.split("\\|")[index]).collect(Collectors.toList());
  }

  private static void compare(JavaPairRDD<LongWritable, Text> stock, JavaPairRDD<LongWritable, Text> ours) {
    List<String> expected = stock.mapPartitions(records -> summarise(records, false)).collect();
    List<String> found = ours.mapPartitions(records -> summarise(records, true)).collect();
    if (!field(found, 0).equals(field(expected, 0)) || !field(found, 1).get(FAILING_PARTITION).equals("1")
        || field(found, 2).stream().distinct().count() != 2) {
      throw new AssertionError(found + " against " + expected);
    }
  }

  public static void main(String[] arguments) {
    SparkConf conf = new SparkConf()
                         .setAppName("drop-in")
                         .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                         .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "600s")
                         .set("spark.cores.max", "2")
                         .set("spark.hadoop.splitscan.backend", "auto,threads=2")
                         .set("spark.hadoop.mapreduce.input.fileinputformat.split.maxsize", "200000");
    String input = new File(arguments[0]).toURI().toString();
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      compare(spark.newAPIHadoopFile(
                  input, TextInputFormat.class, LongWritable.class, Text.class, spark.hadoopConfiguration()),
          spark.newAPIHadoopFile(input, SplitscanTextInputFormat.class, LongWritable.class, Text.class,
              spark.hadoopConfiguration()));
      compare(spark.hadoopFile(
                  input, org.apache.hadoop.mapred.TextInputFormat.class, LongWritable.class, Text.class, 6),
          spark.hadoopFile(input, splitscan.hadoop.mapred.SplitscanTextInputFormat.class, LongWritable.class,
              Text.class, 6));
    }
  }
}
