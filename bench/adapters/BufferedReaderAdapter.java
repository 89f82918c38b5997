// Java's BufferedReader.readLine(), as a reader for splitscan-bench. It knows no offsets.
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HexFormat;

public final class BufferedReaderAdapter {
  private BufferedReaderAdapter() {}

  /** ISO 8859-1 keeps every byte, and is the cheapest to decode. */
  private static String read(File file, boolean list) throws IOException {
    StringBuilder listing = new StringBuilder();
    long records = 0;
    long lengthSum = 0;
    try (BufferedReader lines =
             new BufferedReader(new InputStreamReader(new FileInputStream(file), ISO_8859_1), 128 * 1024)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (list) {
          listing.append("-\t").append(HexFormat.of().formatHex(line.getBytes(ISO_8859_1))).append('\n');
        }
        records++;
        lengthSum += line.length();
      }
    }
    return list ? listing + "end" : records + " - " + lengthSum;
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String request = requests.readLine(); request != null; request = requests.readLine()) {
      String[] fields = request.split("\t", 5);
      File file = new File(fields[4]);
      boolean whole = Long.parseLong(fields[1]) == 0 && Long.parseLong(fields[2]) >= file.length();
      System.out.println(whole && fields[3].isEmpty() ? read(file, fields[0].equals("list")) : "unsupported");
    }
  }
}
