// Loads the native libraries that the jar carries.
package splitscan.hadoop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

final class NativeLibrary {
  private static boolean loaded;

  private NativeLibrary() {}

  /** A failure is unchecked, as it is no fault of the file being read. */
  static synchronized void load() {
    if (loaded) {
      return;
    }
    try {
      loadCopies();
    } catch (IOException | UnsatisfiedLinkError failure) {
      throw new IllegalStateException(
          "cannot load the native libraries of splitscan-hadoop.jar. They need the "
          + "kind of CPU that built them, a glibc at least as new, and a java.io.tmpdir that is writable and "
          + "not mounted noexec: " + failure);
    }
    loaded = true;
  }

  private static void loadCopies() throws IOException {
    Path directory = Files.createTempDirectory("splitscan");
    try (BufferedReader names =
             new BufferedReader(new InputStreamReader(resource("libraries.txt"), StandardCharsets.UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        loadCopy(name, directory.resolve(name).toAbsolutePath());
      }
    } finally {
      Files.delete(directory);
    }
  }

  private static InputStream resource(String name) {
    return NativeLibrary.class.getResourceAsStream("native/" + name);
  }

  private static void loadCopy(String name, Path copy) throws IOException {
    try (InputStream library = resource(name)) {
      Files.copy(library, copy);
      System.load(copy.toString());
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
