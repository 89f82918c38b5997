// The records of one split, for the record readers of both of Hadoop's APIs.
package splitscan.hadoop;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.DeflateCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.compress.ZStandardCodec;

/** Not for use by jobs. */
public final class SplitRecords implements Closeable {
  private static final List<Class<?>> NATIVE_CODECS = Arrays.asList(GzipCodec.class, DefaultCodec.class,
      DeflateCodec.class, BZip2Codec.class, ZStandardCodec.class, SnappyCodec.class, Lz4Codec.class);
  private static final List<String> SPLITTABLE_CODECS = Arrays.asList("none", "bzip2");

  private final NativeReader reader;
  private final ValueCopier copier = new ValueCopier();
  private final long start;
  private final long length;
  /** Where reads that bypass Hadoop are counted; null for those that do not. */
  private FileSystem.Statistics statistics;
  /** Under a codec of Hadoop's, the stream of compressed bytes; otherwise null. */
  private FSDataInputStream compressed;
  private long bytesCounted;
  private int count;
  private int index;
  /** Where the last value of the latest batch ends. */
  private long valuesEnd;
  private boolean closed;

  public SplitRecords(Configuration conf, Path path, long start, long length) throws IOException {
    this.start = start;
    this.length = length;
    FileSystem fileSystem = path.getFileSystem(conf);
    ReaderSettings settings = new ReaderSettings(conf);
    CompressionCodec codec = codecOnlyHadoopHas(conf, settings, path);
    File local = codec == null ? uncheckedLocalFile(fileSystem, path) : null;
    // A split that passes the end of the file goes through Hadoop's stream, which decides what that means.
    boolean readsDirectly = local != null && length <= local.length() - start;
    // The words after a decoded file's name also keep the library from going by its suffix.
    String name = codec == null ? path.toString() : path + " after " + codec.getClass().getSimpleName();
    reader = new NativeReader(readsDirectly ? local.getAbsolutePath() : name, settings);
    try {
      if (readsDirectly) {
        startDirectly(fileSystem, path);
      } else if (codec != null) {
        startDecoded(fileSystem, path, codec);
      } else {
        // No length is asked for: that of a file still being written on HDFS lags behind its stream.
        reader.startStream(fileSystem.open(path), start, length);
      }
    } catch (IOException | RuntimeException | Error failure) {
      IOUtils.closeStream(this);
      throw failure;
    }
  }

  /** By the name alone. If the content then cannot be split, the first split has all the records. */
  public static boolean isSplittable(Configuration conf, Path path) {
    ReaderSettings settings = new ReaderSettings(conf);
    if (settings.encoding != null || codecOnlyHadoopHas(conf, settings, path) != null) {
      return false;
    }
    return settings.codec == null ? NativeReader.isSplittable(path.getName())
                                  : SPLITTABLE_CODECS.contains(settings.codec);
  }

  private static CompressionCodec codecOnlyHadoopHas(Configuration conf, ReaderSettings settings, Path path) {
    CompressionCodec codec = settings.codec == null ? new CompressionCodecFactory(conf).getCodec(path) : null;
    return codec == null || NATIVE_CODECS.contains(codec.getClass()) ? null : codec;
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

  private void startDirectly(FileSystem fileSystem, Path path) throws IOException {
    statistics = localStatistics();
    try {
      reader.startFile(start, length);
    } catch (IOException failure) {
      fileSystem.open(path).close(); // for Hadoop's own exception, if the file is missing or forbidden
      throw failure;
    }
  }

  private void startDecoded(FileSystem fileSystem, Path path, CompressionCodec codec) throws IOException {
    if (start != 0) {
      throw new IOException(path + ": data in " + codec.getClass().getName() + " cannot be split");
    }
    compressed = fileSystem.open(path);
    reader.startStream(codec.createInputStream(compressed), 0, NativeReader.TO_END);
  }

  public boolean next(LongWritable key, Text value) throws IOException {
    if (index == count) {
      nextBatch();
    }
    if (count == 0) {
      return false;
    }
    int from = reader.starts[index];
    key.set(reader.base + from);
    copier.copy(from, reader.ends[index] - reader.trim - from, value);
    index++;
    return true;
  }

  private void nextBatch() throws IOException {
    count = reader.nextBatch();
    index = 0;
    copier.use(reader.bytes);
    long done = compressed == null ? reader.bytesDone : compressed.getPos();
    if (statistics != null) {
      statistics.incrementBytesRead(done - bytesCounted);
    }
    bytesCounted = done;
    if (count > 0) {
      valuesEnd = reader.base + reader.ends[count - 1] - reader.trim;
    }
  }

  /** The key of the next record, from which Hive tells where a row and a header lie. */
  public long position() throws IOException {
    if (index == count && !closed) {
      nextBatch();
    }
    return index < count ? reader.base + reader.starts[index] : Math.max(valuesEnd, start + bytesCounted);
  }

  public float progress() {
    return length == 0 ? 0 : Math.min(1, bytesCounted / (float) length);
  }

  @Override
  public void close() throws IOException {
    closed = true;
    try {
      reader.close();
    } finally {
      IOUtils.closeStream(compressed);
    }
  }
}
