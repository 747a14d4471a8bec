import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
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

  /** The index gives each class's name, where its entry begins, and its size. */
  private static Map<String, byte[]> archiveAndIndex(
      Map<String, byte[]> classes, LocalDateTime time) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    ByteArrayOutputStream index = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive);
        DataOutputStream places = new DataOutputStream(index)) {
      places.writeInt(classes.size());
      for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
        places.writeUTF(entry.getKey().replaceAll("\\.class$", "").replace('/', '.'));
        places.writeInt(archive.size());
        places.writeInt(entry.getValue().length);
        put(zip, entry.getKey(), entry.getValue(), time);
      }
    }
    return new TreeMap<>(
        Map.of(ARCHIVE, archive.toByteArray(), PRIVATE + "classes.index", index.toByteArray()));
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
