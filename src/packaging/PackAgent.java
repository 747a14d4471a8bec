import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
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
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Turns the agent's plain jar into the one that ships. The JVM puts an agent's jar on the job's
 * class path, so all but the entry points go under names that only the private loader looks for.
 * Every JVM reads the jar's directory, so library classes that nothing names are left out.
 *
 * <p>Arguments: the jar, the class path of its libraries, the project's root, the entries' time.
 */
public final class PackAgent {
  private static final String PRIVATE = "rollcall-private/";
  private static final String ENTRY = "dev/rollcall/boot/Entry.class";
  private static final String MANIFEST = "META-INF/MANIFEST.MF";
  private static final byte JAVA_7 = 51;

  private static final Pattern PUBLIC = Pattern.compile("dev/rollcall/(boot|settings)/.*");
  private static final Pattern LEGAL = Pattern.compile("(?i).*(licen[sc]e|notice).*");

  /** Ours, and what users name in their Kafka and JAAS settings. */
  private static final Pattern ROOTS =
      Pattern.compile(
          "dev/rollcall/.*|net/bytebuddy/jar/asm/[^/]*|net/bytebuddy/utility/OpenedClassReader.*"
              + "|org/apache/kafka/common/(security|config/provider|serialization)/.*"
              + "|org/apache/kafka/clients/admin/(Kafka)?AdminClient(Config)?.class"
              + "|org/apache/kafka/clients/consumer/\\w*Assignor.*"
              + "|org/apache/zookeeper/server/auth/DigestLoginModule.*"
              + "|com/fasterxml/jackson/core/JsonFactory.class");

  /** All of Byte Buddy is reachable by name from the few parts that ever run. */
  private static final Pattern NEVER_RUN =
      Pattern.compile(
          "net/bytebuddy/(?!agent/(?!builder/)|jar/asm/[^/]*$|ClassFileVersion|utility/("
              + "OpenedClassReader|AsmClassReader|privilege/GetSystemPropertyAction)).*");

  private static final Pattern UNUSED_RESOURCES =
      Pattern.compile("META-INF/(?!services/).*|common/message/.*|win32-.*");
  private static final Pattern TYPE_IN_DESCRIPTOR = Pattern.compile("L([\\w/$]+)[;<]");

  private final SortedMap<String, byte[]> classes = new TreeMap<>();
  private final SortedMap<String, byte[]> packed = new TreeMap<>();

  private PackAgent() {}

  public static void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    Path root = Path.of(arguments[2]);
    PackAgent pack = new PackAgent();
    Map<String, byte[]> own = entriesOf(jar);
    own.forEach((name, bytes) -> pack.add("rollcall", name, bytes));
    for (String element : arguments[1].split(File.pathSeparator, -1)) {
      if (element.endsWith(".jar")) {
        String library = Path.of(element).getFileName().toString().replaceAll("\\.jar$", "");
        entriesOf(Path.of(element)).forEach((name, bytes) -> pack.add(library, name, bytes));
      }
    }
    pack.addReachableClasses();
    pack.addLegalFiles(root);
    // Compilers from 20 on cannot emit Java 7, whose class files differ in this number alone.
    pack.packed.get(ENTRY)[7] = JAVA_7;
    pack.write(jar, own.get(MANIFEST), OffsetDateTime.parse(arguments[3]).toLocalDateTime());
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
      if (!NEVER_RUN.matcher(name).matches() && !name.endsWith("/package-info.class")) {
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
      packed.put(PUBLIC.matcher(name).matches() ? name : PRIVATE + name + "data", bytes);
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
    ByteBuffer pool = ByteBuffer.wrap(classFile).position(8);
    int count = pool.getChar();
    for (int index = 1; index < count; index++) {
      int tag = pool.get();
      int length =
          switch (tag) {
            case 1 -> pool.getChar();
            case 7, 8, 16, 19, 20 -> 2;
            case 15 -> 3;
            case 5, 6 -> 8;
            default -> 4;
          };
      if (tag == 1) {
        String text = new String(classFile, pool.position(), length, UTF_8);
        names.add(text.replace('.', '/'));
        if (text.indexOf(';') >= 0) {
          TYPE_IN_DESCRIPTOR.matcher(text).results().forEach(type -> names.add(type.group(1)));
        }
      } else if (tag == 5 || tag == 6) {
        index++;
      }
      pool.position(pool.position() + length);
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
    zip.putNextEntry(entry);
    zip.write(bytes);
  }
}
