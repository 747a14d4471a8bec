package dev.rollcall.cli.attach;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.model.findings.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/** Finds this user's JVMs that may read from Kafka. It only reads files, and signals nobody. */
final class KafkaJvms {
  private static final Pattern ARCHIVE = Pattern.compile(".*\\.[jw]ar( \\(deleted\\))?");

  /** Also where a build has relocated the classes, or has put the client's jar inside its own. */
  private static final Pattern READER =
      Pattern.compile(
          "/(clients/consumer/KafkaConsumer|DirectKafkaInputDStream)\\.class$"
              + "|kafka/consumer/SimpleConsumer\\.class$"
              + "|/kafka-clients[^/]*\\.jar$");

  /** These have Kafka's classes at hand, and are no job. */
  private static final List<String> SERVERS =
      Arrays.asList(
          "kafka.Kafka",
          "io.confluent.support.metrics.SupportedKafka",
          "org.apache.zookeeper.server.ZooKeeperServerMain",
          "org.apache.zookeeper.server.quorum.QuorumPeerMain",
          "org.apache.spark.deploy.master.Master",
          "org.apache.spark.deploy.worker.Worker",
          "org.apache.spark.deploy.history.HistoryServer",
          "org.apache.spark.deploy.yarn.ExecutorLauncher",
          "org.apache.spark.executor.CoarseGrainedExecutorBackend",
          "org.apache.spark.executor.YarnCoarseGrainedExecutorBackend",
          "org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend");

  private KafkaJvms() {}

  /** Their process ids, in rising order. */
  static List<String> in(Path proc) {
    if (!Files.exists(proc.resolve("self/status"))) {
      throw new CommandFailure("--all needs Linux's /proc; name each process that jps -m lists.");
    }
    List<String> pids = new ArrayList<>();
    try (DirectoryStream<Path> processes = Files.newDirectoryStream(proc, "[1-9]*")) {
      for (Path process : processes) {
        String pid = String.valueOf(process.getFileName());
        if (isJob(new LinuxProcess(proc, pid), process)) {
          pids.add(pid);
        }
      }
    } catch (IOException failure) {
      throw new CommandFailure(proc + " cannot be read (" + Words.cause(failure) + ").", failure);
    }
    pids.sort(Comparator.comparingLong(Long::parseLong));
    return pids;
  }

  private static boolean isJob(LinuxProcess process, Path folder) {
    try {
      return process.isOurJvm()
          && process.arguments().stream().noneMatch(SERVERS::contains)
          && hasReaderOpen(folder);
    } catch (IOException endedOrNotOurs) {
      return false;
    }
  }

  /** A JVM keeps open the jars that it has looked into, also those that were added late. */
  private static boolean hasReaderOpen(Path process) {
    File[] descriptors = process.resolve("fd").toFile().listFiles();
    return descriptors != null && Arrays.stream(descriptors).anyMatch(KafkaJvms::holdsReader);
  }

  private static boolean holdsReader(File descriptor) {
    try {
      String target = Files.readSymbolicLink(descriptor.toPath()).toString();
      if (!ARCHIVE.matcher(target).matches() || !descriptor.isFile()) {
        return false;
      }
      try (ZipFile jar = new ZipFile(descriptor)) {
        return jar.stream().anyMatch(entry -> READER.matcher(entry.getName()).find());
      }
    } catch (IOException | IllegalArgumentException closedOrNoJar) {
      return false;
    }
  }
}
