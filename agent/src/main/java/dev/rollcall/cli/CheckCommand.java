package dev.rollcall.cli;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.cluster.OperatorCluster;
import dev.rollcall.findings.Finding;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.offsets.StoredOffsets;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
      "  java -jar rollcall.jar check --zookeeper zk:2181 --group billing --client-version 0.8.2"
    })
final class CheckCommand implements Callable<Integer> {
  @Mixin private CheckOptions options = new CheckOptions();
  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    // All that the user wrote is checked before the cluster is asked anything.
    options.validate();
    Settings settings = options.settings();
    Map<String, String> connection = options.connection();
    SizeCheck sizes = new SizeCheck(options, settings);
    OffsetSources sources = new OffsetSources(options, settings);
    StoredOffsets stored = sources.given();
    OffsetCheck offsets;
    List<Finding> findings = new ArrayList<>();
    try (Cluster cluster = OperatorCluster.open(connection, settings)) {
      if (options.group != null) {
        stored = sources.committed(cluster, options.group);
      }
      offsets = new OffsetCheck(cluster, stored, options);
      Map<String, TopicLimits> limits = cluster.limits(offsets.topics(), settings);
      findings.addAll(offsets.judge(limits, settings));
      findings.addAll(sizes.judge(cluster, limits, offsets.states()));
    } catch (IOException failure) {
      throw new CommandFailure(
          "Could not check: " + failure.getMessage() + hint(failure) + ".", failure);
    }
    CheckResult result =
        new CheckResult(offsets.states(), stored != null, findings, sizes.assurance());
    PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
    if (options.complete && stored != null) {
      result.printFindings(Objects.requireNonNull(spec).commandLine().getErr());
      try {
        out.print(stored.safelyCompletedWith(offsets.missingStarts()));
      } catch (IOException odd) {
        throw new CommandFailure("Could not complete the file: " + odd.getMessage() + ".", odd);
      }
    } else if (options.json) {
      out.println(result.json());
    } else {
      result.printTable(out);
      result.printFindings(out);
    }
    out.flush();
    return result.status();
  }

  /** A secured listener looks to a plain client like one that does not answer. */
  private String hint(IOException failure) {
    boolean mayBeSecured =
        String.valueOf(failure.getMessage())
            .matches(".*(in time|plaintext|closed the connection).*");
    return mayBeSecured && options.commandConfig == null
        ? "; a listener with TLS or a login needs --command-config"
        : "";
  }
}
