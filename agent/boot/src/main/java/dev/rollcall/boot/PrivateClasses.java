package dev.rollcall.boot;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The classes in the archive inside the agent's jar. Every JVM reads that jar's directory, so these
 * thousands are listed in an index of their own, which only a JVM with Kafka reads. It has no
 * names, so it is searched as it is read, without a loop that the JVM would have to interpret.
 */
final class PrivateClasses {
  private static final int COLUMNS = 3;

  private final ZipFile jar;
  private final ZipEntry archive;

  /** Of the entries' names, in order. Several may be equal. */
  private final int[] hashes;

  private final int[] offsets;
  private final int[] sizes;

  PrivateClasses(ZipFile jar, String folder) throws IOException {
    this.jar = jar;
    this.archive = jar.getEntry(folder + "classes.zip");
    ZipEntry index = jar.getEntry(folder + "classes.index");
    byte[] bytes = readFully(jar.getInputStream(index), (int) index.getSize());
    hashes = new int[bytes.length / Integer.BYTES / COLUMNS];
    offsets = new int[hashes.length];
    sizes = new int[hashes.length];
    ByteBuffer.wrap(bytes).asIntBuffer().get(hashes).get(offsets).get(sizes);
  }

  /** The class file, or null if there is none of this name. */
  byte @Nullable [] read(String className) throws IOException {
    String name = className.replace('.', '/').concat(".class");
    int at = Arrays.binarySearch(hashes, name.hashCode());
    while (at > 0 && hashes[at - 1] == name.hashCode()) {
      at--;
    }
    for (; at >= 0 && at < hashes.length && hashes[at] == name.hashCode(); at++) {
      InputStream stored = jar.getInputStream(archive);
      try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(stored))) {
        ZipEntry entry = stored.skip(offsets[at]) < offsets[at] ? null : zip.getNextEntry();
        if (entry == null) {
          throw new EOFException(archive + " is cut short");
        }
        if (entry.getName().equals(name)) {
          return readFully(zip, sizes[at]);
        }
      }
    }
    return null;
  }

  private static byte[] readFully(InputStream source, int size) throws IOException {
    try (DataInputStream in = new DataInputStream(source)) {
      byte[] bytes = new byte[size];
      in.readFully(bytes);
      return bytes;
    }
  }
}
