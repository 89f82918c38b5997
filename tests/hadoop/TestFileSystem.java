import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.Random;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hdfs.BlockMissingException;

/**
 * Local files under the scheme "short", in reads of a few bytes, and with HDFS's habits. A file named
 * "broken" or "blockless" fails after its start. The length of one named "open" lags, as while it is being
 * written.
 */
public final class TestFileSystem extends RawLocalFileSystem {
  static int openStreams;
  static long reads;
  static long seeks;

  @Override
  public URI getUri() {
    return URI.create("short:///");
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus status = super.getFileStatus(path);
    return path.getName().equals("open")
        ? new FileStatus(status.getLen() / 2, false, 1, status.getBlockSize(), 0, status.getPath())
        : status;
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    String[] hosts = {"holder"};
    return new BlockLocation[] {new BlockLocation(hosts, hosts, 0, file.getLen())};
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
        if (path.getName().equals("blockless") && file.getPos() > 20) {
          throw new BlockMissingException(path.toString(), "no node has the block", 20);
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
        if (position > pathToFile(path).length()) {
          throw new EOFException("a seek past the end");
        }
        seeks++;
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
