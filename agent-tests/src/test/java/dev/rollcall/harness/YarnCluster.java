package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The resource manager and node manager of Hadoop's mini cluster jar, each in a JVM of its own. */
public final class YarnCluster {
  private static final List<String> HADOOP =
      List.of(
          "org.apache.hadoop:hadoop-client-minicluster:3.3.4",
          "org.apache.hadoop:hadoop-client-runtime:3.3.4",
          "org.bouncycastle:bcpkix-jdk15on:1.70",
          "org.slf4j:slf4j-reload4j:1.7.36");
  private static final String SERVER = "org.apache.hadoop.yarn.server.";

  /** An application's first container holds its driver. */
  private static final String DRIVERS = ".*_01_000001";

  private final Workspace workspace;
  private final SparkHome spark;
  private final ClusterLogs logs;

  public YarnCluster(Workspace workspace, Stack stack) {
    this.workspace = workspace;
    spark = new SparkHome(workspace, stack, "spark-yarn");
    Path folder = workspace.file("yarn");
    logs = new ClusterLogs(workspace, folder.resolve("logs"));
    Unchecked.run(
        () -> {
          Files.createDirectories(logs.root());
          String template = Files.readString(Project.resource("yarn-site.xml"));
          String site =
              Pattern.compile("\\{port}").matcher(template).replaceAll(at -> "" + Ports.free());
          Files.writeString(
              spark.conf().resolve("yarn-site.xml"), site.replace("{folder}", folder.toString()));
        });
    daemon("resourcemanager.ResourceManager").awaitLine("Transitioned to active state");
    daemon("nodemanager.NodeManager").awaitLine("Registered with ResourceManager");
  }

  /** Cluster mode. The driver runs until the workspace closes. */
  public RunningJob submit(Job job) {
    Job placed =
        job.conf("spark.master", "yarn")
            .conf("spark.submit.deployMode", "cluster")
            .conf("spark.executor.instances", 1)
            .conf("spark.yarn.jars", "local:" + spark.jars() + "/*")
            .conf("spark.yarn.stagingDir", workspace.temporaryFolder().toUri())
            .conf("spark.yarn.maxAppAttempts", 1)
            .conf("spark.yarn.submit.waitAppCompletion", false);
    return logs.followNew(DRIVERS, () -> spark.submit(placed));
  }

  private Child daemon(String type) {
    List<Path> classPath = new ArrayList<>(List.of(spark.conf()));
    classPath.addAll(Artifacts.resolve(HADOOP));
    List<String> command = Jdk.JAVA_8.command("512m");
    command.add("-Djava.io.tmpdir=" + workspace.temporaryFolder());
    command.add("-Dhadoop.tmp.dir=" + workspace.temporaryFolder());
    command.add("-Dlog4j.configuration=" + Project.resource("server-log4j.properties").toUri());
    command.addAll(List.of("-cp", Artifacts.classPath(classPath), SERVER + type));
    Path log = workspace.nextLog(type.substring(0, type.indexOf('.')));
    return workspace.own(new Child(command, spark.environment(), log));
  }
}
