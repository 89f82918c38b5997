// One query's read of a table.
package splitscan.spark;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.v2.TextBasedFileScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.immutable.List$;
import scala.collection.immutable.Seq;
import splitscan.hadoop.ReaderSettings;

/** The base class cuts the files, packs them into partitions and finds their hosts, as for read.text. */
final class SplitscanScan extends TextBasedFileScan {
  private final SparkSession spark;
  private final CaseInsensitiveStringMap options;
  private final SplitscanTable table;
  private final StructType readDataSchema;
  private final StructType readPartitionSchema;
  private final Seq<Expression> partitionFilters;
  private final Configuration conf;
  private final ReaderSettings settings;

  SplitscanScan(SparkSession spark, CaseInsensitiveStringMap options, SplitscanTable table,
      StructType readDataSchema, StructType readPartitionSchema, Seq<Expression> partitionFilters) {
    super(spark, options);
    this.spark = spark;
    this.options = options;
    this.table = table;
    this.readDataSchema = readDataSchema;
    this.readPartitionSchema = readPartitionSchema;
    this.partitionFilters = partitionFilters;
    conf = SourceOptions.hadoopConf(spark, options);
    settings = new ReaderSettings(conf);
  }

  /** The constructor of the base class calls this before the field is set. */
  @Override
  public SparkSession sparkSession() {
    return spark == null ? SparkSession.active() : spark;
  }

  @Override
  public PartitioningAwareFileIndex fileIndex() {
    return table.fileIndex();
  }

  @Override
  public StructType dataSchema() {
    return table.dataSchema();
  }

  @Override
  public StructType readDataSchema() {
    return readDataSchema;
  }

  @Override
  public StructType readPartitionSchema() {
    return readPartitionSchema;
  }

  @Override
  public Seq<Expression> partitionFilters() {
    return partitionFilters;
  }

  @Override
  public Seq<Expression> dataFilters() {
    return List$.MODULE$.empty();
  }

  @Override
  public boolean isSplitable(Path path) {
    return settings.isSplittable(path);
  }

  @Override
  public String getFileUnSplittableReason(Path path) {
    return "its codec or encoding can only be read from the start";
  }

  /** Spark reads once for two scans that are equal, and the base class does not look at the options. */
  @Override
  public boolean equals(Object other) {
    return other instanceof SplitscanScan && super.equals(other)
        && options.equals(((SplitscanScan) other).options);
  }

  @Override
  public int hashCode() {
    return options.hashCode();
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new ReaderFactory(JavaSparkContext.fromSparkContext(spark.sparkContext())
                                 .broadcast(new SerializableConfiguration(conf)),
        SourceOptions.failureRules(options),
        new FileColumns(dataSchema().apply(0).name(), readDataSchema, readPartitionSchema));
  }

  private static final class ReaderFactory implements PartitionReaderFactory {
    private static final long serialVersionUID = 1;

    private final Broadcast<SerializableConfiguration> conf;
    private final FileSourceOptions failureRules;
    private final FileColumns columns;

    ReaderFactory(
        Broadcast<SerializableConfiguration> conf, FileSourceOptions failureRules, FileColumns columns) {
      this.conf = conf;
      this.failureRules = failureRules;
      this.columns = columns;
    }

    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new PartitionBatches(
          ((FilePartition) partition).files(), conf.value().value(), failureRules, columns);
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException("splitscan gives only columnar batches");
    }
  }
}
