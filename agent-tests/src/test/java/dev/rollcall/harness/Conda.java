package dev.rollcall.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Installs programs from conda-forge, if micromamba or conda is on the PATH. */
final class Conda {
  private Conda() {}

  /** Returns whether the packages are now in the prefix. */
  static synchronized boolean install(Path prefix, String... packages) {
    Optional<Path> installer = onPath("micromamba").or(() -> onPath("conda"));
    if (installer.isEmpty()) {
      return false;
    }
    Path log = Project.emptyFolder("install-" + prefix.getFileName()).resolve("install.log");
    System.err.println("Installing " + List.of(packages) + " into " + prefix + ", log in " + log);
    List<String> command =
        new ArrayList<>(
            List.of(installer.get().toString(), "create", "-y", "-p", prefix.toString()));
    command.addAll(List.of("--override-channels", "-c", "conda-forge"));
    command.addAll(List.of(packages));
    return new Child(command, Map.of(), log).awaitExit(Duration.ofMinutes(15)) == 0;
  }

  private static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
