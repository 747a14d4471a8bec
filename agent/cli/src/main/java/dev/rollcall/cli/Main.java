package dev.rollcall.cli;

import dev.rollcall.boot.Launcher;
import dev.rollcall.cli.attach.AttachCommand;
import dev.rollcall.cli.audit.AuditCommand;
import dev.rollcall.cli.check.CheckCommand;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.plan.PlanCommand;
import dev.rollcall.cli.report.ReportCommand;
import dev.rollcall.model.findings.Words;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The commands, and how each of them fails. */
@Command(
    name = "rollcall",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    usageHelpWidth = 100,
    description = "Finds and stops data loss in Spark Streaming jobs and Kafka consumers.",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:fine", "1:an ERROR finding", "2:could not check, or bad usage"},
    footerHeading = "%nExample:%n",
    footer = "  java -jar rollcall.jar attach 4711 mode=report",
    subcommands = {
      CheckCommand.class,
      AttachCommand.class,
      ReportCommand.class,
      PlanCommand.class,
      AuditCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  /** The whole command line, ready to execute. */
  public static CommandLine commandLine() {
    return new CommandLine(new Main())
        // A file's name may start with @.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((misuse, arguments) -> explainUsage(misuse))
        .setExecutionStrategy(Main::execute)
        .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, command));
  }

  private static int execute(ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (OutOfMemoryError | LinkageError | StackOverflowError fatal) {
      // Left alone, the JVM would exit with 1, which means an ERROR finding.
      return explain(fatal, parsed.commandSpec().commandLine());
    }
  }

  private static int explainUsage(ParameterException misuse) {
    CommandLine command = misuse.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr());
      return ExitStatus.COULD_NOT_CHECK;
    }
    String problem = String.valueOf(misuse.getMessage()).replaceAll("^Error: |\\.$", "");
    String name = command.getParent() == null ? "" : command.getCommandName() + " ";
    return fail(command, problem + " (see " + name + "--help).");
  }

  private static int explain(Throwable failure, CommandLine command) {
    if (failure instanceof CommandFailure) {
      return fail(command, String.valueOf(failure.getMessage()));
    }
    return fail(command, "The command failed unexpectedly (" + Words.cause(failure) + ").");
  }

  private static int fail(CommandLine command, String sentence) {
    command.getOut().flush();
    command.getErr().println("rollcall: " + Words.oneLine(sentence));
    command.getErr().flush();
    return ExitStatus.COULD_NOT_CHECK;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Rollcall " + Launcher.version()};
    }
  }
}
