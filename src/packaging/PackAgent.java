import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;

/**
 * Turns the agent's plain jar into the one that ships. The JVM puts an agent's jar on the job's
 * class path, and every JVM reads its directory. So all classes but the entry points go into an
 * archive inside it, and library classes that nothing names are left out.
 *
 * <p>It runs on the agent's class path. Arguments: the jar, the project's root, the entries' time.
 */
public final class PackAgent {
  private static final String PRIVATE = "rollcall-private/";
  private static final String ARCHIVE = PRIVATE + "classes.zip";
  private static final String ENTRY = "dev/rollcall/boot/Entry.class";
  private static final String MANIFEST = "META-INF/MANIFEST.MF";
  private static final byte JAVA_7 = 51;
  private static final int UTF8_TAG = 1;

  private static final Pattern PUBLIC = Pattern.compile("dev/rollcall/(boot|settings)/.*");
  private static final Pattern LEGAL = Pattern.compile("(?i).*(licen[sc]e|notice).*");

  /** Ours, and what users name in their Kafka and JAAS settings. */
  private static final Pattern ROOTS =
      Pattern.compile(
          "dev/rollcall/.*"
              + "|org/apache/kafka/common/(security|config/provider|serialization)/.*"
              + "|org/apache/kafka/clients/admin/(Kafka)?AdminClient(Config)?.class"
              + "|org/apache/kafka/clients/consumer/\\w*Assignor.*"
              + "|org/apache/zookeeper/server/auth/DigestLoginModule.*"
              + "|com/fasterxml/jackson/core/JsonFactory.class");

  private static final Pattern UNUSED_RESOURCES =
      Pattern.compile("META-INF/(?!services/).*|common/message/.*|win32-.*|.*/codec/language/.*");
  private static final Pattern TYPE_IN_DESCRIPTOR = Pattern.compile("L([\\w/$]+)[;<]");

  private final SortedMap<String, byte[]> classes = new TreeMap<>();
  private final SortedMap<String, byte[]> packed = new TreeMap<>();

  private final SortedMap<String, byte[]> hidden = new TreeMap<>();

  private PackAgent() {}

  public static void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    Path root = Path.of(arguments[1]);
    PackAgent pack = new PackAgent();
    Map<String, byte[]> own = entriesOf(jar);
    own.forEach((name, bytes) -> pack.add("rollcall", name, bytes));
    for (String element : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (element.endsWith(".jar")) {
        String library = Path.of(element).getFileName().toString().replaceAll("\\.jar$", "");
        entriesOf(Path.of(element)).forEach((name, bytes) -> pack.add(library, name, bytes));
      }
    }
    pack.addReachableClasses();
    pack.addLegalFiles(root);
    // Compilers from 20 on cannot emit Java 7, whose class files differ in this number alone.
    pack.packed.get(ENTRY)[7] = JAVA_7;
    LocalDateTime time = OffsetDateTime.parse(arguments[2]).toLocalDateTime();
    pack.addArchive(time);
    pack.write(jar, own.get(MANIFEST), time);
  }

  private static Map<String, byte[]> entriesOf(Path jar) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          try (InputStream in = zip.getInputStream(entry)) {
            entries.put(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
    return entries;
  }

  private void add(String library, String name, byte[] bytes) {
    if (name.endsWith(".class")) {
      if (!name.endsWith("/package-info.class")) {
        classes.put(name, bytes);
      }
    } else if (LEGAL.matcher(name).matches()) {
      packed.put("META-INF/licenses/" + library + "/" + Path.of(name).getFileName(), bytes);
    } else if (!UNUSED_RESOURCES.matcher(name).matches()
        && packed.put(PRIVATE + name, bytes) != null) {
      throw new IllegalStateException("Two libraries hold " + name);
    }
  }

  private void addReachableClasses() {
    Deque<String> pending = new ArrayDeque<>();
    classes.keySet().stream().filter(ROOTS.asMatchPredicate()).forEach(pending::add);
    Set<String> seen = new HashSet<>(pending);
    while (!pending.isEmpty()) {
      String name = pending.pop();
      byte[] bytes = classes.get(name);
      (PUBLIC.matcher(name).matches() ? packed : hidden).put(name, bytes);
      for (String type : typesNamedIn(bytes)) {
        String file = type + ".class";
        if (classes.containsKey(file) && seen.add(file)) {
          pending.add(file);
        }
      }
    }
  }

  /** Reads the constant pool's text, so that names meant for reflection count too. */
  private static List<String> typesNamedIn(byte[] classFile) {
    List<String> names = new ArrayList<>();
    ClassReader pool = new ClassReader(classFile);
    for (int index = 1; index < pool.getItemCount(); index++) {
      int at = pool.getItem(index);
      if (at > 0 && pool.readByte(at - 1) == UTF8_TAG) {
        String text = new String(classFile, at + Short.BYTES, pool.readUnsignedShort(at), UTF_8);
        names.add(text.replace('.', '/'));
        TYPE_IN_DESCRIPTOR.matcher(text).results().forEach(type -> names.add(type.group(1)));
      }
    }
    return names;
  }

  private void addLegalFiles(Path root) throws IOException {
    for (String name : List.of("LICENSE", "NOTICE")) {
      packed.put("META-INF/licenses/rollcall/" + name, Files.readAllBytes(root.resolve(name)));
    }
    try (Stream<Path> files = Files.list(root.resolve("src/packaging/licenses"))) {
      for (Path file : files.toList()) {
        packed.put("META-INF/licenses/" + file.getFileName(), Files.readAllBytes(file));
      }
    }
  }

  /** The index gives each class's name, where its entry begins, and its size. */
  private void addArchive(LocalDateTime time) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    ByteArrayOutputStream index = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive);
        DataOutputStream places = new DataOutputStream(index)) {
      places.writeInt(hidden.size());
      for (Map.Entry<String, byte[]> entry : hidden.entrySet()) {
        places.writeUTF(entry.getKey().replaceAll("\\.class$", "").replace('/', '.'));
        places.writeInt(archive.size());
        places.writeInt(entry.getValue().length);
        put(zip, entry.getKey(), entry.getValue(), time);
      }
    }
    packed.put(ARCHIVE, archive.toByteArray());
    packed.put(PRIVATE + "classes.index", index.toByteArray());
  }

  private void write(Path jar, byte[] manifest, LocalDateTime time) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      put(zip, MANIFEST, manifest, time);
      for (Map.Entry<String, byte[]> entry : packed.entrySet()) {
        put(zip, entry.getKey(), entry.getValue(), time);
      }
    }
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
