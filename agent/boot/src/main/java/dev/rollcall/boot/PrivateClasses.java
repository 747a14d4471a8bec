package dev.rollcall.boot;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The classes in the archive inside the agent's jar. Every JVM reads that jar's directory, so these
 * thousands are listed in an index of their own, which only a JVM with Kafka reads.
 */
final class PrivateClasses {
  private final ZipFile jar;
  private final ZipEntry archive;
  private final Map<String, Place> places = new HashMap<>();

  PrivateClasses(ZipFile jar, String folder) throws IOException {
    this.jar = jar;
    this.archive = jar.getEntry(folder + "classes.zip");
    InputStream index = jar.getInputStream(jar.getEntry(folder + "classes.index"));
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(index))) {
      for (int left = in.readInt(); left > 0; left--) {
        places.put(in.readUTF(), new Place(in.readInt(), in.readInt()));
      }
    }
  }

  /** The class file, or null if there is none of this name. */
  byte @Nullable [] read(String className) throws IOException {
    Place place = places.get(className);
    if (place == null) {
      return null;
    }
    InputStream stored = jar.getInputStream(archive);
    try (ZipInputStream zip = new ZipInputStream(stored)) {
      if (stored.skip(place.offset) < place.offset || zip.getNextEntry() == null) {
        throw new EOFException(archive + " is cut short");
      }
      byte[] bytes = new byte[place.size];
      new DataInputStream(zip).readFully(bytes);
      return bytes;
    }
  }

  private static final class Place {
    final int offset;
    final int size;

    Place(int offset, int size) {
      this.offset = offset;
      this.size = size;
    }
  }
}
