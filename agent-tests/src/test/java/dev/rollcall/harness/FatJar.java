package dev.rollcall.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Merges jars into one, and moves packages below {@code kafkashaded} with Jar Jar Links. */
final class FatJar {
  private static final String JARJAR = "org.pantsbuild:jarjar:1.7.2";

  /** Subpackages only. A wider rule would also rewrite the samples' argument prefix "kafka.". */
  private static final String RULE = "rule %1$s.*.** kafkashaded.%1$s.@1.@2";

  private static final Pattern LEFT_OUT =
      Pattern.compile("META-INF/(?!services/).*|module-info.class|.*/");

  private FatJar() {}

  static Path of(Workspace workspace, List<Path> jars, String... packages) {
    Path merged = workspace.temporaryFolder().resolve("merged.jar");
    Path relocated = workspace.temporaryFolder().resolve("fat.jar");
    Path rules = workspace.file("relocations.txt");
    Unchecked.run(
        () -> {
          merge(jars, merged);
          Files.write(rules, Stream.of(packages).map(RULE::formatted).toList());
        });
    List<String> command = Jdk.CURRENT.command("512m");
    command.addAll(List.of("-cp", Artifacts.classPath(Artifacts.resolve(List.of(JARJAR)))));
    command.addAll(List.of("org.pantsbuild.jarjar.Main", "process"));
    Stream.of(rules, merged, relocated).map(Path::toString).forEach(command::add);
    Commands.run(workspace, command);
    return relocated;
  }

  private static void merge(List<Path> jars, Path merged) throws IOException {
    Set<String> seen = new HashSet<>();
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(merged))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Path jar : jars) {
        try (ZipFile in = new ZipFile(jar.toFile())) {
          for (ZipEntry entry : Collections.list(in.entries())) {
            if (!LEFT_OUT.matcher(entry.getName()).matches() && seen.add(entry.getName())) {
              out.putNextEntry(new ZipEntry(entry.getName()));
              in.getInputStream(entry).transferTo(out);
            }
          }
        }
      }
    }
  }
}
