import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Does what the Shade plug-in cannot. The JVM puts an agent's jar on the job's class path, and
 * every JVM reads its directory. So all classes but the boot module's go into an archive inside the
 * jar.
 *
 * <p>Arguments: the shaded jar, which is rewritten, and its entries' time.
 */
public final class PackAgent {
  private static final String PRIVATE = "rollcall-private/";
  private static final String ARCHIVE = PRIVATE + "classes.zip";
  private static final int MAJOR_VERSION_AT = 7;
  private static final byte JAVA_7 = 51;

  private PackAgent() {}

  public static void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    LocalDateTime time = OffsetDateTime.parse(arguments[1]).toLocalDateTime();
    Map<String, byte[]> outer = new LinkedHashMap<>();
    Map<String, byte[]> hidden = new TreeMap<>();
    try (ZipFile shaded = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(shaded.entries())) {
        String name = entry.getName();
        byte[] bytes = shaded.getInputStream(entry).readAllBytes();
        if (name.matches("META-INF/(MANIFEST.MF|licenses/.*[^/])|dev/rollcall/boot/.*class")) {
          outer.put(name, bytes);
        } else if (name.endsWith(".class")) {
          hidden.put(name, bytes);
        } else if (!entry.isDirectory()) {
          outer.put(PRIVATE + name, bytes);
        }
      }
    }
    // Compilers from 20 on cannot emit Java 7, whose class files differ in this number alone.
    outer.get("dev/rollcall/boot/Entry.class")[MAJOR_VERSION_AT] = JAVA_7;
    outer.putAll(archiveAndIndex(hidden, time));
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      for (Map.Entry<String, byte[]> entry : outer.entrySet()) {
        put(zip, entry.getKey(), entry.getValue(), time);
      }
    }
  }

  /**
   * The index has three columns, one after the other: the hash of each entry's name, where the
   * entry begins, and the class's size. Its rows are in the order of the hashes.
   */
  private static Map<String, byte[]> archiveAndIndex(
      Map<String, byte[]> classes, LocalDateTime time) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    Map<String, Integer> offsets = new HashMap<>();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
        offsets.put(entry.getKey(), archive.size());
        put(zip, entry.getKey(), entry.getValue(), time);
      }
    }
    List<String> names =
        classes.keySet().stream().sorted(Comparator.comparing(String::hashCode)).toList();
    ByteBuffer index = ByteBuffer.allocate(3 * Integer.BYTES * names.size());
    names.forEach(name -> index.putInt(name.hashCode()));
    names.forEach(name -> index.putInt(offsets.get(name)));
    names.forEach(name -> index.putInt(classes.get(name).length));
    return new TreeMap<>(
        Map.of(ARCHIVE, archive.toByteArray(), PRIVATE + "classes.index", index.array()));
  }

  private static void put(ZipOutputStream zip, String name, byte[] bytes, LocalDateTime time)
      throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(time);
    if (name.equals(ARCHIVE)) {
      // Only a stored entry can be read from its middle.
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(bytes.length);
      entry.setCrc(checksum.getValue());
    }
    zip.putNextEntry(entry);
    zip.write(bytes);
    zip.closeEntry();
  }
}
