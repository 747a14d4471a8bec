package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The resource manager and node manager of Hadoop's mini cluster jar, each in a JVM of its own. */
public final class YarnCluster {
  /** An application's first container holds its driver. */
  private static final String DRIVERS = ".*_01_000001";

  private final Workspace workspace;
  private final SparkHome spark;
  private final HadoopHome hadoop;
  private final ClusterLogs logs;
  private final Child nodeManager;
  private final Map<RunningJob, String> applications = new HashMap<>();

  /** The default file system is the HDFS, or the local one if that is null. */
  public YarnCluster(Workspace workspace, Stack stack, Hdfs hdfs) {
    this.workspace = workspace;
    spark = new SparkHome(workspace, stack, "spark-yarn");
    hadoop = new HadoopHome(workspace, spark.conf());
    hadoop.environment.putAll(spark.environment());
    Path folder = workspace.file("yarn");
    logs = new ClusterLogs(workspace, folder.resolve("logs"));
    Unchecked.run(() -> Files.createDirectories(logs.root()));
    hadoop.configure("yarn-site.xml", folder);
    if (hdfs != null) {
      for (String site : List.of("core-site.xml", "hdfs-site.xml")) {
        Unchecked.run(() -> Files.copy(hdfs.conf().resolve(site), hadoop.conf.resolve(site)));
      }
    }
    hadoop
        .start("yarn.server.resourcemanager.ResourceManager", Map.of())
        .awaitLine("Transitioned to active state");
    nodeManager = hadoop.start("yarn.server.nodemanager.NodeManager", Map.of());
    nodeManager.awaitLine("Registered with ResourceManager");
  }

  /** Cluster mode. The driver has a home folder of its own, as on another machine. */
  public RunningJob submit(Job job) {
    Path home = workspace.nextFile("home", "d");
    Unchecked.run(() -> Files.createDirectories(home));
    Job placed =
        job.jvmOption("-Duser.home=" + home)
            .conf("spark.master", "yarn")
            .conf("spark.submit.deployMode", "cluster")
            .conf("spark.executor.instances", 1)
            .conf("spark.yarn.jars", "local:" + spark.jars() + "/*")
            .conf("spark.yarn.maxAppAttempts", 1)
            .conf("spark.yarn.submit.waitAppCompletion", false);
    RunningJob driver = logs.followNew(DRIVERS, () -> spark.submit(placed));
    List<Path> drivers = logs.folders(DRIVERS);
    applications.put(driver, drivers.get(drivers.size() - 1).getParent().getFileName().toString());
    return driver;
  }

  /** Does what {@code yarn application -kill} does, and waits until its containers have ended. */
  public void kill(RunningJob driver) {
    String id = applications.get(driver);
    List<ProcessHandle> containers =
        ProcessHandle.of(nodeManager.pid())
            .orElseThrow()
            .descendants()
            .filter(process -> process.info().commandLine().orElse("").contains(id))
            .toList();
    hadoop.run(0, "yarn.client.cli.ApplicationCLI", Map.of(), "application", "-kill", id);
    Await.until("the end of " + id, () -> containers.stream().noneMatch(ProcessHandle::isAlive));
  }
}
