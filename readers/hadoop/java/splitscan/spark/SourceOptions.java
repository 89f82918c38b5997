// Checks the options of a read, and turns them into the properties of the drop-ins.
package splitscan.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Map$;
import scala.jdk.javaapi.CollectionConverters;
import splitscan.hadoop.ReaderSettings;

final class SourceOptions {
  private static final List<String> OWN = Arrays.asList("delimiter", "lineSep", "max_line_length");
  private static final List<String> OF_SPARKS_FILES =
      Arrays.asList("pathGlobFilter", "recursiveFileLookup", "modifiedBefore", "modifiedAfter", "timeZone",
          "basePath", "ignoreInvalidPartitionPaths", "ignoreCorruptFiles", "ignoreMissingFiles");
  /** What Spark passes along unasked. */
  private static final List<String> IMPLIED = Arrays.asList(
      "path", "paths", "__globPaths__", "wholetext", "provider", "location", "external", "owner", "comment");

  private SourceOptions() {}

  /** An option that does nothing would change the rows unnoticed, as a misspelt "header" does. */
  static void check(SparkSession spark, CaseInsensitiveStringMap options) {
    List<String> known = new ArrayList<>(ReaderSettings.NAMES);
    known.addAll(OWN);
    known.addAll(OF_SPARKS_FILES);
    for (String name : options.asCaseSensitiveMap().keySet()) {
      boolean isHadoopProperty = name.contains(".");
      if (!isHadoopProperty && !holds(known, name) && !holds(IMPLIED, name)) {
        throw new IllegalArgumentException("splitscan has no option '" + name + "': use one of " + known);
      }
    }
    if (options.getBoolean("wholetext", false)) {
      throw new IllegalArgumentException("splitscan has no option 'wholetext': use spark.read.text for it");
    }
    if (options.containsKey("delimiter") && options.containsKey("lineSep")) {
      throw new IllegalArgumentException("'delimiter' and 'lineSep' are one option: give one of them");
    }
    failureRules(options);
    ReaderSettings.check(hadoopConf(spark, options));
  }

  private static boolean holds(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  static List<String> paths(CaseInsensitiveStringMap options) {
    List<String> paths = new ArrayList<>();
    try {
      paths.addAll(
          Arrays.asList(new ObjectMapper().readValue(options.getOrDefault("paths", "[]"), String[].class)));
    } catch (JsonProcessingException failure) {
      throw new IllegalArgumentException("'paths' must be a JSON list: give the paths to load()", failure);
    }
    if (options.containsKey("path")) {
      paths.add(options.get("path"));
    }
    return paths;
  }

  static FileSourceOptions failureRules(CaseInsensitiveStringMap options) {
    return new FileSourceOptions(forScala(options));
  }

  static Configuration hadoopConf(SparkSession spark, CaseInsensitiveStringMap options) {
    Configuration conf = spark.sessionState().newHadoopConfWithOptions(forScala(options));
    conf.unset(ReaderSettings.DELIMITER); // read.text does not heed it either
    for (Map.Entry<String, String> option : options.entrySet()) {
      String name = option.getKey(); // in lower case
      if (ReaderSettings.NAMES.contains(name)) {
        conf.set(ReaderSettings.PREFIX + name, option.getValue());
      } else if (name.equals("delimiter") || name.equals("linesep")) {
        conf.set(ReaderSettings.DELIMITER, option.getValue());
      } else if (name.equals("max_line_length")) {
        conf.setInt(LineRecordReader.MAX_LINE_LENGTH, maxLineLength(option.getValue()));
      }
    }
    return conf;
  }

  private static int maxLineLength(String value) {
    long length = value.matches("\\d+[KMGkmg]?") ? TraditionalBinaryPrefix.string2long(value) : 0;
    if (length < 1 || length > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "max_line_length is '" + value + "', and must be from 1 to under 2G");
    }
    return (int) length;
  }

  private static scala.collection.immutable.Map<String, String> forScala(CaseInsensitiveStringMap options) {
    return Map$.MODULE$.from(CollectionConverters.asScala(options.asCaseSensitiveMap()));
  }
}
