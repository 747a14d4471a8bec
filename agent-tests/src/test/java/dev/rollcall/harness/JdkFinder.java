package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks for a JDK in the usual places, and else installs one from conda-forge into the cache. */
final class JdkFinder {
  private static final Pattern VERSION = Pattern.compile("version \"(?:1\\.)?(\\d+)");

  private JdkFinder() {}

  static Optional<Path> findOrInstall(int version) {
    if (version == Runtime.version().feature()) {
      return Optional.of(Path.of(System.getProperty("java.home")));
    }
    return find(version).or(() -> install(version));
  }

  private static Optional<Path> find(int version) {
    List<Path> homes = new ArrayList<>();
    Optional.ofNullable(System.getenv("JAVA" + version + "_HOME"))
        .map(Path::of)
        .ifPresent(homes::add);
    homes.add(prefix(version));
    homes.add(prefix(version).resolve("lib/jvm"));
    String sdkman = System.getProperty("user.home") + "/.sdkman/candidates/java";
    for (String folder : List.of("/usr/lib/jvm", "/Library/Java/JavaVirtualMachines", sdkman)) {
      for (File entry : Objects.requireNonNullElse(new File(folder).listFiles(), new File[0])) {
        homes.add(entry.toPath());
        homes.add(entry.toPath().resolve("Contents/Home"));
      }
    }
    return homes.stream().filter(home -> hasVersion(home.resolve("bin/java"), version)).findFirst();
  }

  private static boolean hasVersion(Path java, int version) {
    if (!Files.isExecutable(java)) {
      return false;
    }
    ProcessBuilder ask = new ProcessBuilder(java.toString(), "-version").redirectErrorStream(true);
    Matcher answer =
        VERSION.matcher(
            new String(unchecked(() -> ask.start().getInputStream().readAllBytes()), UTF_8));
    return answer.find() && Integer.parseInt(answer.group(1)) == version;
  }

  private static Optional<Path> install(int version) {
    return Conda.install(prefix(version), "openjdk=" + version) ? find(version) : Optional.empty();
  }

  private static Path prefix(int version) {
    return Project.CACHE.resolve("jdk" + version);
  }
}
