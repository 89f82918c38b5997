package splitscan.hadoop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native libraries that the jar carries. */
final class NativeLibrary {
  private static boolean loaded;

  private NativeLibrary() {}

  static synchronized void load() throws IOException {
    if (loaded) {
      return;
    }
    Path directory = Files.createTempDirectory("splitscan");
    try (BufferedReader names =
             new BufferedReader(new InputStreamReader(resource("libraries.txt"), StandardCharsets.UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        loadCopy(name, directory.resolve(name).toAbsolutePath());
      }
    } finally {
      Files.delete(directory);
    }
    loaded = true;
  }

  private static InputStream resource(String name) {
    return NativeLibrary.class.getResourceAsStream("native/" + name);
  }

  private static void loadCopy(String name, Path copy) throws IOException {
    try (InputStream library = resource(name)) {
      Files.copy(library, copy);
      System.load(copy.toString());
    } catch (UnsatisfiedLinkError error) {
      throw new IOException("cannot load " + name
              + ": splitscan-hadoop.jar needs the kind of CPU that built it, "
              + "a glibc at least as new, and a java.io.tmpdir without noexec: " + error.getMessage(),
          error);
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
