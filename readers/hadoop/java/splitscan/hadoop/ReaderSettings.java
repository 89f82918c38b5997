// The properties of a job that say how its files are read.
package splitscan.hadoop;

import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;

/** As in splitscan_options: null, or 0, stands for the default. */
final class ReaderSettings {
  final byte[] delimiter;
  final long maxLineLength;
  final String backend;
  final String codec;
  final String encoding;

  ReaderSettings(Configuration conf) {
    String text = conf.get("textinputformat.record.delimiter");
    delimiter = text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    int limit = conf.getInt(LineRecordReader.MAX_LINE_LENGTH, Integer.MAX_VALUE);
    maxLineLength = limit == Integer.MAX_VALUE ? 0 : Math.max(limit, 1);
    backend = optional(conf, "splitscan.backend");
    codec = optional(conf, "splitscan.codec");
    encoding = optional(conf, "splitscan.encoding");
  }

  private static String optional(Configuration conf, String name) {
    String value = conf.getTrimmed(name, "");
    return value.isEmpty() ? null : value;
  }
}
