// The columns that a query reads, and their vectors for one file.
package splitscan.spark;

import java.io.IOException;
import java.io.Serializable;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import splitscan.hadoop.NativeBatch;
import splitscan.hadoop.SplitBatches;

final class FileColumns implements Serializable {
  private static final long serialVersionUID = 1;

  private final String valueName;
  private final StructType data;
  private final StructType partitions;

  FileColumns(String valueName, StructType data, StructType partitions) {
    this.valueName = valueName;
    this.data = data;
    this.partitions = partitions;
  }

  /** Call it with the file's first batch. The vectors then follow the later ones. */
  ColumnVector[] vectors(PartitionedFile file, SplitBatches batches, NativeBatch batch) throws IOException {
    ColumnVector[] vectors = new ColumnVector[data.size() + partitions.size()];
    for (int i = 0; i < data.size(); i++) {
      StructField column = data.apply(i);
      if (column.name().equals(valueName)) {
        vectors[i] = new ValueVector(column.dataType(), batch);
        continue;
      }
      UTF8String text = column.name().equals(SplitscanTable.PATH)
          ? UTF8String.fromString(file.toPath().toString())
          : UTF8String.fromBytes(batches.header());
      ConstantColumnVector constant = new ConstantColumnVector(1, column.dataType());
      if (text == null) {
        constant.setNull();
      } else {
        constant.setUtf8String(text);
      }
      vectors[i] = constant;
    }
    for (int i = 0; i < partitions.size(); i++) {
      ConstantColumnVector constant = new ConstantColumnVector(1, partitions.apply(i).dataType());
      ColumnVectorUtils.populate(constant, file.partitionValues(), i);
      vectors[data.size() + i] = constant;
    }
    return vectors;
  }
}
