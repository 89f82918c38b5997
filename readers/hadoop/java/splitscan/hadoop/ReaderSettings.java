// The properties of a job that say how its files are read.
package splitscan.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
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
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** Not for use by jobs. A wrong property is an IllegalStateException, as it is no fault of any file. */
public final class ReaderSettings {
  public static final String DELIMITER = "textinputformat.record.delimiter";
  public static final String PREFIX = "splitscan.";
  public static final List<String> NAMES =
      Collections.unmodifiableList(Arrays.asList("backend", "codec", "encoding", "csv", "separator", "quote",
          "escape", "max_quoted_length", "record_start", "record_length", "skip", "header"));
  private static final List<Class<?>> NATIVE_CODECS = Arrays.asList(GzipCodec.class, DefaultCodec.class,
      DeflateCodec.class, BZip2Codec.class, ZStandardCodec.class, SnappyCodec.class, Lz4Codec.class);

  // jni.c copies these into splitscan_options, where null, or 0, stands for the default.
  private final ByteBuffer delimiter;
  private final long maxLineLength;
  private ByteBuffer backend;
  private final ByteBuffer codec;
  private final ByteBuffer encoding;
  private final boolean csv;
  private final byte separator;
  private final byte quote;
  private final byte escape;
  private final long maxQuotedLength;
  private final ByteBuffer recordStart;
  private final long recordLength;
  private final long skip;
  private final boolean header;

  private final Configuration conf;
  private final CompressionCodecFactory hadoopCodecs;

  public ReaderSettings(Configuration conf) {
    this.conf = conf;
    hadoopCodecs = new CompressionCodecFactory(conf);
    delimiter = forC(conf.get(DELIMITER));
    int limit = conf.getInt(LineRecordReader.MAX_LINE_LENGTH, Integer.MAX_VALUE);
    maxLineLength = limit == Integer.MAX_VALUE ? 0 : Math.max(limit, 1);
    backend = forC(word("backend"));
    codec = forC(word("codec"));
    encoding = forC(word("encoding"));
    csv = flag("csv");
    separator = character("separator");
    quote = character("quote");
    escape = character("escape");
    maxQuotedLength = number("max_quoted_length", 1);
    recordStart = forC(pattern("record_start"));
    recordLength = number("record_length", 1);
    skip = number("skip", 0);
    header = flag("header");
  }

  /** Refuses wrong properties before any task starts. Only the workers can tell if the backend runs. */
  public static void check(Configuration conf) {
    for (String name : conf.getPropsWithPrefix(PREFIX).keySet()) {
      if (!NAMES.contains(name)) {
        throw new IllegalStateException("there is no property " + PREFIX + name + ": use one of " + NAMES);
      }
    }
    ReaderSettings settings = new ReaderSettings(conf);
    settings.backend = null;
    NativeReader.check(settings);
  }

  /** By the name alone. If the content then cannot be split, the first split has all the records. */
  public boolean isSplittable(Path path) {
    return codecOnlyHadoopHas(path) == null && NativeReader.isSplittable(this, path.getName());
  }

  public boolean hasHeader() {
    return header;
  }

  CompressionCodec codecOnlyHadoopHas(Path path) {
    CompressionCodec found = codec == null ? hadoopCodecs.getCodec(path) : null;
    return found == null || NATIVE_CODECS.contains(found.getClass()) ? null : found;
  }

  /** The text in UTF-8 with a NUL after it, at an address that C can use. */
  private static ByteBuffer forC(String text) {
    if (text == null) {
      return null;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return ByteBuffer.allocateDirect(bytes.length + 1).put(bytes);
  }

  private IllegalStateException wrong(String name, String wanted) {
    return new IllegalStateException(
        PREFIX + name + " is '" + conf.getRaw(PREFIX + name) + "', and must be " + wanted);
  }

  private String word(String name) {
    String value = conf.getTrimmed(PREFIX + name, "");
    return value.isEmpty() ? null : value;
  }

  private boolean flag(String name) {
    String value = word(name);
    if (value != null && !value.matches("(?i)true|false")) {
      throw wrong(name, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private long number(String name, long least) {
    String value = word(name);
    if (value == null) {
      return 0;
    }
    try {
      long number = TraditionalBinaryPrefix.string2long(value);
      if (number >= least) {
        return number;
      }
    } catch (IllegalArgumentException notANumber) {
      // The message below says more.
    }
    throw wrong(name, "a number from " + least + " on, such as 80 or 64M");
  }

  /** Spaces count here, and Hadoop's ${variables} do not. */
  private String exactText(String name) {
    String value = conf.getRaw(PREFIX + name);
    if ("".equals(value)) {
      throw wrong(name, "left unset if it is not wanted");
    }
    return value;
  }

  private String pattern(String name) {
    String value = exactText(name);
    if (value != null && value.indexOf('\0') >= 0) {
      throw wrong(name, "a pattern that writes NUL as \\x00");
    }
    return value;
  }

  /** A job's XML file cannot hold most control characters, so they can be spelled out. */
  private byte character(String name) {
    String value = exactText(name);
    if (value == null) {
      return 0;
    }
    if (value.matches("[\\x01-\\x7f]|\\\\\\\\")) {
      return (byte) value.charAt(0);
    }
    if (value.equals("\\t")) {
      return '\t';
    }
    if (value.matches("\\\\x(?!00)\\p{XDigit}{2}")) {
      return (byte) Integer.parseInt(value.substring(2), 16);
    }
    throw wrong(name, "one byte other than NUL: an ASCII character, \\t or \\xHH");
  }
}
