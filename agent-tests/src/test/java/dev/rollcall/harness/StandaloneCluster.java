package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Spark's own cluster manager: a master and one worker, which starts drivers and executors. */
public final class StandaloneCluster {
  private static final String DEPLOY = "org.apache.spark.deploy.";
  private static final String DRIVERS = "driver-[^/]*";
  private static final String EXECUTORS = "app-.*";

  private final SparkHome spark;
  private final ClusterLogs logs;
  private final String url;

  public StandaloneCluster(Workspace workspace, Stack stack) {
    spark = new SparkHome(workspace, stack);
    Path work = workspace.file("work");
    logs = new ClusterLogs(workspace, work);
    int port = Ports.free();
    url = "spark://127.0.0.1:" + port;
    daemon("master.Master", port).awaitLine("New state: ALIVE");
    // Room for two jobs.
    Child worker =
        daemon(
            "worker.Worker",
            Ports.free(),
            "--cores",
            "8",
            "--memory",
            "8g",
            "-d",
            work.toString(),
            url);
    worker.awaitLine("Successfully registered with master");
  }

  /** Client mode: the driver is the process that submits. */
  public RunningJob submit(Job job) {
    return spark.submit(placed(job));
  }

  /** Cluster mode: the worker starts the driver, which runs until the workspace closes. */
  public RunningJob submitInClusterMode(Job job) {
    return logs.followNew(DRIVERS, () -> spark.submit(placed(job), "--deploy-mode", "cluster"));
  }

  /** What all executors have printed, without the command lines that the worker puts first. */
  public List<String> executorLines() {
    return logs.lines(EXECUTORS).stream()
        .filter(line -> !line.startsWith("Spark Executor Command:"))
        .toList();
  }

  private Job placed(Job job) {
    return job.conf("spark.master", url).conf("spark.executor.cores", 2).conf("spark.cores.max", 2);
  }

  private Child daemon(String type, int port, String... more) {
    List<String> command = new ArrayList<>(List.of(DEPLOY + type, "--host", "127.0.0.1"));
    command.addAll(List.of("--port", "" + port, "--webui-port", "" + Ports.free()));
    command.addAll(List.of(more));
    return spark.start(type.substring(0, type.indexOf('.')), command);
  }
}
