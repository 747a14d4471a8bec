package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** PySpark 2.4 from conda-forge, the last with a Kafka direct stream, and its own spark-submit. */
public final class PySpark {
  private static final Path PREFIX = Project.CACHE.resolve("pyspark2.4");
  private static final Path HOME = PREFIX.resolve("lib/python3.7/site-packages/pyspark");

  private PySpark() {}

  /** Runs a script of {@code agent-tests/jobs} with the job's libraries, options and arguments. */
  public static RunningJob submit(Job job, String script) {
    if (!Files.exists(HOME) && !Conda.install(PREFIX, "python=3.7", "pyspark=2.4.6")) {
      throw new AssertionError("Could not install PySpark. Is micromamba or conda on the PATH?");
    }
    List<String> command = new ArrayList<>(List.of(HOME + "/bin/spark-submit"));
    command.addAll(
        SparkHome.submitArguments(
            job, Project.built("agent-tests/jobs/src/main/python/" + script)));
    int mainClass = command.indexOf("--class");
    command.subList(mainClass, mainClass + 2).clear();
    Map<String, String> variables = new HashMap<>(JobCommand.LOOPBACK);
    variables.put("JAVA_HOME", job.jdk.home().toString());
    variables.put("SPARK_HOME", HOME.toString());
    variables.put("PYSPARK_PYTHON", PREFIX + "/bin/python");
    return job.workspace.own(new RunningJob(command, variables, job.workspace.nextLog("job")));
  }
}
