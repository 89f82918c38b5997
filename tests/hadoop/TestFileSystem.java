import java.io.IOException;
import java.net.URI;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Local files under the scheme "short", in reads of a few bytes. A file named "broken" fails after its
 * start.
 */
public final class TestFileSystem extends RawLocalFileSystem {
  static int openStreams;
  static long reads;

  @Override
  public URI getUri() {
    return URI.create("short:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    FSDataInputStream file = super.open(path, bufferSize);
    Random random = new Random(1);
    openStreams++;
    return new FSDataInputStream(new FSInputStream() {
      private boolean closed;

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        if (path.getName().equals("broken") && file.getPos() > 20) {
          throw new IOException("the datanode has gone");
        }
        reads++;
        return file.read(buffer, offset, Math.min(length, 1 + random.nextInt(9)));
      }

      @Override
      public int read() throws IOException {
        return file.read();
      }

      @Override
      public void seek(long position) throws IOException {
        file.seek(position);
      }

      @Override
      public long getPos() throws IOException {
        return file.getPos();
      }

      @Override
      public boolean seekToNewSource(long position) {
        return false;
      }

      @Override
      public void close() throws IOException {
        openStreams -= closed ? 0 : 1;
        closed = true;
        file.close();
      }
    });
  }
}
