// The files of a read, and their columns.
package splitscan.spark;

import static org.apache.spark.sql.types.DataTypes.StringType;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import splitscan.hadoop.ReaderSettings;

/** FileTable lists the files as it does for Spark's own formats, with their filters and partition columns. */
final class SplitscanTable extends FileTable implements SupportsMetadataColumns {
  static final String PATH = "path";
  private static final String HEADER = "header";

  private final SparkSession spark;
  private final List<String> hiddenColumns;

  private SplitscanTable(SparkSession spark, CaseInsensitiveStringMap options, StructType schema) {
    super(spark, options, CollectionConverters.asScala(SourceOptions.paths(options)).toSeq(),
        Option.apply(schema));
    this.spark = spark;
    boolean hasHeader = new ReaderSettings(SourceOptions.hadoopConf(spark, options)).hasHeader();
    hiddenColumns = hasHeader ? Arrays.asList(PATH, HEADER) : Arrays.asList(PATH);
  }

  /** The schema is the user's, or null. */
  static Table open(SparkSession spark, CaseInsensitiveStringMap options, StructType schema) {
    SourceOptions.check(spark, options);
    return new SplitscanTable(spark, options, schema);
  }

  @Override
  public StructType schema() {
    StructType data = dataSchema();
    if (data.size() != 1 || !(data.apply(0).dataType() instanceof org.apache.spark.sql.types.StringType)) {
      throw new IllegalArgumentException("splitscan gives one string column, not " + data.toDDL()
          + ": leave the schema out, and get the fields with from_csv or from_json");
    }
    return super.schema();
  }

  @Override
  public String name() {
    return formatName();
  }

  @Override
  public String formatName() {
    return "splitscan";
  }

  @Override
  public Option<StructType> inferSchema(Seq<FileStatus> files) {
    return Option.apply(new StructType().add("value", StringType));
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return hiddenColumns.stream().map(HiddenColumn::new).toArray(MetadataColumn[] ::new);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap optionsOfQuery) {
    CaseInsensitiveStringMap merged = mergedOptions(optionsOfQuery);
    SourceOptions.check(spark, merged);
    String value = dataSchema().apply(0).name();
    StructType columns = dataSchema();
    for (String hidden : hiddenColumns) {
      columns = hidden.equalsIgnoreCase(value) ? columns : columns.add(hidden, StringType);
    }
    return new FileScanBuilder(spark, fileIndex(), columns) {
      @Override
      public Scan build() {
        return new SplitscanScan(
            spark, merged, SplitscanTable.this, readDataSchema(), readPartitionSchema(), partitionFilters());
      }
    };
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    throw SplitscanSource.cannotWrite();
  }

  /** Spark asks for it on INSERT. */
  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    throw SplitscanSource.cannotWrite();
  }

  /** A column that is there only when a query names it. */
  private static final class HiddenColumn implements MetadataColumn {
    private final String name;

    HiddenColumn(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public DataType dataType() {
      return StringType;
    }
  }
}
