package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.kafka.OperatorCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Runs the agent's rules on stored offsets and settings, with no job. */
@Command(
    name = "check",
    description = "Compares a job's stored offsets and fetch size with the cluster. It only reads.",
    abbreviateSynopsis = true,
    footer = {
      "  java -jar rollcall.jar check --bootstrap-server kafka:9092 --offsets offsets.csv",
      "  java -jar rollcall.jar check --zookeeper zk:2181 --group billing --client-version 0.8.2",
      "  java -jar rollcall.jar check --bootstrap-server kafka:9092 --all-groups --watch 30s"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class CheckCommand implements Callable<Integer> {
  @Mixin private CheckOptions options = new CheckOptions();
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    // Kafka and JAAS find a login's classes through the context class loader.
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(LoginClasses.loader(options.classPath));
    try {
      return check();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private int check() {
    // All that the user wrote is checked before the cluster is asked anything.
    options.validate();
    Settings settings = options.settings();
    Map<String, String> connection = options.connection();
    SizeCheck sizes = new SizeCheck(options, settings);
    OffsetSources sources =
        new OffsetSources(options, settings, () -> OperatorCluster.groups(connection, settings));
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    CheckReport report;
    try (Cluster cluster = OperatorCluster.open(connection, settings)) {
      Set<String> addresses = OperatorCluster.addresses(connection, settings);
      report = new CheckRun(options, settings, sizes, sources, cluster, addresses).run(err);
    } catch (IOException failure) {
      throw new CommandFailure(
          "Could not check: " + failure.getMessage() + hint(failure) + ".", failure);
    }
    if (options.complete) {
      CheckResult only = report.results().get(0);
      CheckReport.print(only.findings(), err);
      out.print(only.completed());
    } else if (options.json) {
      report.printJson(out);
    } else {
      report.print(out);
    }
    out.flush();
    return report.status();
  }

  /** A secured listener looks to a plain client like one that does not answer. */
  private String hint(IOException failure) {
    if (String.valueOf(failure.getMessage()).endsWith("is not on the class path")) {
      return "; give its jar with --class-path";
    }
    boolean mayBeSecured =
        String.valueOf(failure.getMessage())
            .matches(".*(in time|plaintext|closed the connection).*");
    return mayBeSecured && options.commandConfig == null
        ? "; a listener with TLS or a login needs --command-config"
        : "";
  }
}
