// Reads splits of files in Hadoop's file systems, a batch at a time.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodec;

/** Not for use by jobs. It keeps its native buffers from one split to the next, also after a failure. */
public final class SplitBatches implements Closeable {
  final NativeReader reader;
  private final Configuration conf;
  private final ReaderSettings settings;
  /** Where reads that bypass Hadoop are counted; null for those that do not. */
  private FileSystem.Statistics statistics;
  /** Under a codec of Hadoop's, the stream of compressed bytes; otherwise null. */
  private FSDataInputStream compressed;
  private long bytesDone;

  public SplitBatches(Configuration conf) {
    this.conf = conf;
    settings = new ReaderSettings(conf);
    reader = new NativeReader(settings);
  }

  public void start(Path path, long start, long length) throws IOException {
    closeStreams();
    statistics = null;
    bytesDone = 0;
    FileSystem fileSystem = path.getFileSystem(conf);
    CompressionCodec codec = settings.codecOnlyHadoopHas(path);
    if (codec != null) {
      startDecoded(fileSystem, path, start, codec);
      return;
    }
    File local = uncheckedLocalFile(fileSystem, path);
    // A split that passes the end of the file goes through Hadoop's stream, which decides what that means.
    if (local == null || length > local.length() - start) {
      // No length is asked for: that of a file still being written on HDFS lags behind its stream.
      reader.startStream(path.toString(), fileSystem.open(path), start, length);
      return;
    }
    statistics = localStatistics();
    try {
      reader.startFile(local.getAbsolutePath(), start, length);
    } catch (IOException failure) {
      fileSystem.open(path).close(); // for Hadoop's own exception, if the file is missing or forbidden
      throw failure;
    }
  }

  /** Null unless Hadoop would read the file as it is: a subclass or a checksum file may change that. */
  private static File uncheckedLocalFile(FileSystem fileSystem, Path path) {
    if (fileSystem instanceof LocalFileSystem && inheritsOpen(fileSystem, ChecksumFileSystem.class)) {
      LocalFileSystem local = (LocalFileSystem) fileSystem;
      File sums = uncheckedLocalFile(local.getRawFileSystem(), local.getChecksumFile(path));
      return sums == null || sums.exists() ? null : local.pathToFile(path);
    }
    return inheritsOpen(fileSystem, RawLocalFileSystem.class)
        ? ((RawLocalFileSystem) fileSystem).pathToFile(path)
        : null;
  }

  /** The class itself cannot decide: under Spark and Hive, local files belong to a subclass of Hive's. */
  private static boolean inheritsOpen(FileSystem fileSystem, Class<?> from) {
    try {
      return fileSystem.getClass().getMethod("open", Path.class, int.class).getDeclaringClass() == from;
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @SuppressWarnings("deprecation") // MapReduce's counters and Spark's metrics read these very objects.
  private static FileSystem.Statistics localStatistics() {
    return FileSystem.getStatistics("file", RawLocalFileSystem.class);
  }

  private void startDecoded(FileSystem fileSystem, Path path, long start, CompressionCodec codec)
      throws IOException {
    if (start != 0) {
      throw new IOException(path + ": data in " + codec.getClass().getName() + " cannot be split");
    }
    compressed = fileSystem.open(path);
    // The words after the name also keep the library from going by its suffix.
    String name = path + " after " + codec.getClass().getSimpleName();
    reader.startStream(name, codec.createInputStream(compressed), 0, NativeReader.TO_END);
  }

  /** Null at the end of the split. The batch is valid until the next call that reads, starts or closes. */
  public NativeBatch next() throws IOException {
    NativeBatch batch = reader.next();
    long done = compressed == null ? reader.bytesDone() : compressed.getPos();
    if (statistics != null) {
      statistics.incrementBytesRead(done - bytesDone);
    }
    bytesDone = done;
    return batch;
  }

  /** That of the split's file, or null if it has none. Ask before the second batch. */
  public byte[] header() throws IOException {
    return reader.header();
  }

  /** Of the split, as it is stored. */
  long bytesDone() {
    return bytesDone;
  }

  private void closeStreams() {
    reader.closeStream();
    IOUtils.closeStream(compressed);
    compressed = null;
  }

  @Override
  public void close() {
    reader.close();
    closeStreams();
  }
}
