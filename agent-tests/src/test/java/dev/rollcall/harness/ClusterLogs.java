package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The folder where a cluster's node keeps a {@code stdout} and a {@code stderr} for each JVM. */
record ClusterLogs(Workspace workspace, Path root) {
  /** The folders of the JVMs whose path below the root matches, the oldest first. */
  List<Path> folders(String pattern) {
    try (Stream<Path> files = unchecked(() -> Files.walk(root, 3))) {
      return files
          .filter(file -> file.endsWith("stderr"))
          .map(Path::getParent)
          .filter(folder -> root.relativize(folder).toString().matches(pattern))
          .sorted()
          .toList();
    }
  }

  /** Submits a job and follows the driver that appears. Stopping the result leaves that running. */
  RunningJob followNew(String pattern, Supplier<Child> submit) {
    int before = folders(pattern).size();
    Child client = submit.get();
    if (client.awaitExit() != 0) {
      throw client.failure("spark-submit failed");
    }
    Await.until("the driver's log in " + root, () -> folders(pattern).size() > before);
    return follow(folders(pattern).get(before));
  }

  /** All that these JVMs have printed so far. */
  List<String> lines(String pattern) {
    return folders(pattern).stream()
        .flatMap(folder -> Stream.of(folder.resolve("stdout"), folder.resolve("stderr")))
        .flatMap(file -> unchecked(() -> Files.readAllLines(file)).stream())
        .toList();
  }

  private RunningJob follow(Path folder) {
    List<String> tail =
        List.of("tail", "-q", "-n", "+1", "-F", folder + "/stdout", folder + "/stderr");
    return workspace.own(new RunningJob(tail, Map.of(), workspace.nextLog("driver")));
  }
}
