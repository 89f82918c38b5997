// Reads the splits of one partition, one after another.
package splitscan.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import splitscan.hadoop.NativeBatch;
import splitscan.hadoop.SplitBatches;

/**
 * Spark's FilePartitionReader would not do: under ignoreCorruptFiles it skips a file on any RuntimeException,
 * so a backend that cannot run would give an empty table.
 */
final class PartitionBatches implements PartitionReader<ColumnarBatch> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionBatches.class);

  private final PartitionedFile[] splits;
  private final FileSourceOptions failureRules;
  private final FileColumns columns;
  private final SplitBatches batches;
  private int index;
  /** Null until the split at the index has given a batch. */
  private ColumnarBatch current;
  private Thread consumer = Thread.currentThread();
  private boolean closed;

  PartitionBatches(
      PartitionedFile[] splits, Configuration conf, FileSourceOptions failureRules, FileColumns columns) {
    this.splits = splits;
    this.failureRules = failureRules;
    this.columns = columns;
    batches = new SplitBatches(conf);
  }

  @Override
  public synchronized boolean next() throws IOException {
    consumer = Thread.currentThread();
    if (closed && index < splits.length) {
      throw new IOException("the task has ended, and its reader is closed");
    }
    for (; index < splits.length; index++, current = null) {
      PartitionedFile split = splits[index];
      try {
        if (readBatch(split)) {
          return true;
        }
      } catch (IOException | RuntimeException failure) {
        if (!isIgnored(failure)) {
          Platform.throwException(FileDataSourceV2.attachFilePath(split::urlEncodedPath, failure));
        }
        LOG.warn("Left out the rest of {}", split, failure);
      }
      TaskContext.get().killTaskIfInterrupted();
    }
    return false;
  }

  private boolean readBatch(PartitionedFile split) throws IOException {
    if (current == null) {
      InputFileBlockHolder.set(split.urlEncodedPath(), split.start(), split.length());
      batches.start(split.toPath(), split.start(), split.length());
    }
    NativeBatch batch = batches.next();
    if (batch == null) {
      return false;
    }
    if (current == null) {
      current = new ColumnarBatch(columns.vectors(split, batches, batch));
    }
    current.setNumRows(batch.count);
    return true;
  }

  private boolean isIgnored(Exception failure) {
    if (failure instanceof FileNotFoundException) {
      return failureRules.ignoreMissingFiles();
    }
    boolean mayBeHealthy = failure instanceof IllegalStateException
        || failure instanceof AccessControlException || failure instanceof BlockMissingException;
    return failureRules.ignoreCorruptFiles() && !mayBeHealthy;
  }

  @Override
  public ColumnarBatch get() {
    return current;
  }

  /**
   * RDD.pipe() and TRANSFORM consume on a thread of their own, which can outlast the task. It may be reading
   * a batch right now, so the memory must stay until that thread has gone.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    InputFileBlockHolder.unset();
    Thread last = consumer;
    if (last == Thread.currentThread()) {
      batches.close();
      return;
    }
    Thread closer = new Thread(() -> closeAfter(last), "splitscan closer");
    closer.setDaemon(true);
    closer.start();
  }

  private void closeAfter(Thread thread) {
    try {
      thread.join();
      batches.close();
    } catch (InterruptedException shutdown) {
      Thread.currentThread().interrupt();
    }
  }
}
