// The entry to spark.read.format("splitscan").
package splitscan.spark;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Spark loads this class whenever it looks for any format. So it uses only what Spark 3 has too, where the
 * jar serves for its InputFormats.
 */
public final class SplitscanSource implements TableProvider, DataSourceRegister, CreatableRelationProvider {
  /** Spark asks for the schema and then for the table, and the files should be listed once. */
  private Table inferred;

  @Override
  public String shortName() {
    return "splitscan";
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.3 has no columns().
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred = open(options, null);
    return inferred.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    Table table = inferred == null ? open(new CaseInsensitiveStringMap(options), schema) : inferred;
    inferred = null;
    return table;
  }

  /** Without this, Spark reports an attempt to save() as an internal error of its own. */
  @Override
  public BaseRelation createRelation(SQLContext context, SaveMode mode,
      scala.collection.immutable.Map<String, String> options, Dataset<Row> rows) {
    throw cannotWrite();
  }

  static UnsupportedOperationException cannotWrite() {
    return new UnsupportedOperationException("splitscan only reads: write with the format text");
  }

  private static Table open(CaseInsensitiveStringMap options, StructType schema) {
    SparkSession spark = SparkSession.active();
    if (spark.version().startsWith("3.")) {
      throw new UnsupportedOperationException(
          "the format splitscan needs Spark 4: here, use SplitscanTextInputFormat with newAPIHadoopFile");
    }
    return SplitscanTable.open(spark, options, schema);
  }
}
