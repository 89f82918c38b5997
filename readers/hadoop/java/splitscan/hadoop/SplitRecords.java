package splitscan.hadoop;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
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
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;

/** The records of one split, for the record readers of both of Hadoop's APIs. Not for use by jobs. */
public final class SplitRecords implements Closeable {
  private static final List<Class<?>> NATIVE_CODECS = Arrays.asList(GzipCodec.class, DefaultCodec.class,
      DeflateCodec.class, BZip2Codec.class, ZStandardCodec.class, SnappyCodec.class, Lz4Codec.class);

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

  public SplitRecords(Configuration conf, Path path, long start, long length) throws IOException {
    this.start = start;
    this.length = length;
    FileSystem fileSystem = path.getFileSystem(conf);
    CompressionCodec codec = codecOnlyHadoopHas(conf, path);
    File local = codec == null ? uncheckedLocalFile(fileSystem, path) : null;
    String delimiter = conf.get("textinputformat.record.delimiter");
    int maxLineLength = conf.getInt(LineRecordReader.MAX_LINE_LENGTH, Integer.MAX_VALUE);
    reader = new NativeReader(local == null ? path.toString() : local.getAbsolutePath(),
        delimiter == null ? null : delimiter.getBytes(StandardCharsets.UTF_8),
        maxLineLength == Integer.MAX_VALUE ? 0 : Math.max(maxLineLength, 1),
        conf.getTrimmed("splitscan.backend"), codec != null);
    try {
      if (local != null) {
        statistics = localStatistics();
        reader.startFile(start, length);
      } else if (codec != null) {
        startDecoded(fileSystem, path, codec);
      } else {
        long size = fileSystem.getFileStatus(path).getLen();
        reader.startStream(fileSystem.open(path), size, start, length);
      }
    } catch (IOException | RuntimeException | Error failure) {
      IOUtils.closeStream(this);
      throw failure;
    }
  }

  public static boolean isSplittable(Configuration conf, Path path) {
    try {
      return codecOnlyHadoopHas(conf, path) == null && NativeReader.isSplittable(path.getName());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static CompressionCodec codecOnlyHadoopHas(Configuration conf, Path path) {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(path);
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

  private void startDecoded(FileSystem fileSystem, Path path, CompressionCodec codec) throws IOException {
    if (start != 0) {
      throw new IOException(path + ": data in " + codec.getClass().getName() + " cannot be split");
    }
    compressed = fileSystem.open(path);
    reader.startStream(codec.createInputStream(compressed), NativeReader.UNKNOWN, 0, NativeReader.UNKNOWN);
  }

  public boolean next(LongWritable key, Text value) throws IOException {
    if (index == count && !nextBatch()) {
      return false;
    }
    int from = reader.starts[index];
    key.set(reader.base + from);
    copier.copy(from, reader.ends[index++] - reader.trim - from, value);
    return true;
  }

  private boolean nextBatch() throws IOException {
    count = reader.nextBatch();
    index = 0;
    copier.use(reader.bytes);
    long done = compressed == null ? reader.bytesDone : compressed.getPos();
    if (statistics != null) {
      statistics.incrementBytesRead(done - bytesCounted);
    }
    bytesCounted = done;
    return count > 0;
  }

  /** In the file as it is stored. */
  public long position() {
    return start + bytesCounted;
  }

  public float progress() {
    return length == 0 ? 0 : Math.min(1, bytesCounted / (float) length);
  }

  @Override
  public void close() throws IOException {
    try {
      reader.close();
    } finally {
      IOUtils.closeStream(compressed);
    }
  }
}
