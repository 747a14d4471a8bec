package dev.rollcall.cli;

import dev.rollcall.boot.Launcher;
import dev.rollcall.cli.attach.AttachCommand;
import dev.rollcall.cli.audit.AuditCommand;
import dev.rollcall.cli.check.CheckCommand;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.common.Heap;
import dev.rollcall.cli.plan.PlanCommand;
import dev.rollcall.cli.report.ReportCommand;
import dev.rollcall.model.findings.Words;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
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
    // System.out would hide a failed write, and turn what the locale lacks into question marks.
    Writer out =
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8);
    System.exit(commandLine().setOut(new PrintWriter(out, true)).execute(arguments));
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
    CommandLine command = parsed.commandSpec().commandLine();
    try {
      int status = new CommandLine.RunLast().execute(parsed);
      return command.getOut().checkError()
          ? fail(
              command,
              "The output could not be written whole, as on a full disk or to a closed pipe.")
          : status;
    } catch (OutOfMemoryError full) {
      return fail(
          command, "The input does not fit " + Heap.describe() + ". Give java a larger -Xmx.");
    } catch (LinkageError | StackOverflowError fatal) {
      // Left alone, the JVM would exit with 1, which means an ERROR finding.
      return explain(fatal, command);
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
      return fail(
          command, String.valueOf(failure.getMessage()), ((CommandFailure) failure).choices());
    }
    return fail(command, "The command failed unexpectedly (" + Words.cause(failure) + ").");
  }

  private static int fail(CommandLine command, String sentence, String... choices) {
    command.getOut().flush();
    command.getErr().println("rollcall: " + Words.oneLine(sentence));
    for (String choice : choices) {
      command.getErr().println("  " + choice);
    }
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
