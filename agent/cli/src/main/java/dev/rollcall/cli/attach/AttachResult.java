package dev.rollcall.cli.attach;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Words;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Prints what an attached agent says, and works out when it has said enough. */
@RequiredArgsConstructor
final class AttachResult {
  private final PrintWriter out;
  private final String pid;
  private final Set<String> awaited = new TreeSet<>();
  private final Set<String> judged = new HashSet<>();
  private final Set<String> spoken = new HashSet<>();
  private final Set<String> replaying = new TreeSet<>();
  private String version = "";
  @Getter private boolean isOff;
  private boolean errorFound;
  private boolean checkFailed;

  /** Takes one line of a {@link AttachMessage}, and returns whether it was news. */
  boolean take(String line) {
    String[] parts = line.split("\t", 3);
    Optional<AttachMessage> kind =
        Arrays.stream(AttachMessage.values())
            .filter(known -> known.name().equals(parts[0]))
            .findAny();
    if (parts.length < 3 || !kind.isPresent() || judged.contains(parts[1])) {
      return false;
    }
    take(kind.get(), parts[1], parts[2]);
    out.flush();
    return true;
  }

  private void take(AttachMessage kind, String stream, String text) {
    switch (kind) {
      case VERSION:
        version = text;
        break;
      case PROBLEM:
        out.println(text);
        break;
      case MODE:
        isOff = text.equals(Mode.OFF.keyword());
        out.println("Rollcall " + version + " is in process " + pid + " with mode=" + text + ".");
        break;
      case OPENED:
        awaited.add(stream);
        break;
      case FINDING:
        errorFound |= text.startsWith(Level.ERROR + " ");
        checkFailed |= text.startsWith(Level.WARN + " " + Code.CHECK_FAILED + " ");
        spoken.add(stream);
        out.println(stream + ": " + text);
        break;
      case PROGRESS:
        replaying.add(stream);
        out.println(stream + ": " + text);
        break;
      case CHECKED:
        if (!spoken.contains(stream)) {
          out.println(stream + ": no findings");
        }
        judged.add(stream);
        awaited.remove(stream);
        break;
      case CLOSED:
        awaited.remove(stream);
        break;
    }
  }

  /** Whether something was judged, and nothing else is known to be coming. */
  boolean isWhole() {
    return awaited.isEmpty() && (!judged.isEmpty() || checkFailed);
  }

  /** The exit status, once the wait is over. */
  int conclude(int waitSeconds) {
    if (isOff || isWhole()) {
      return ExitStatus.of(errorFound, checkFailed);
    }
    replaying.retainAll(awaited);
    if (!replaying.isEmpty()) {
      throw new CommandFailure(
          "The replay in "
              + Words.list(replaying)
              + " goes on after "
              + waitSeconds
              + " s. The job's log will have its end.");
    }
    String missing =
        awaited.isEmpty()
            ? "No stream ran a batch and no consumer polled"
            : "No verdict came for " + Words.list(awaited);
    String sentence =
        missing + " within " + waitSeconds + " s; the agent stays, and reports to the job's log.";
    if (!errorFound) {
      throw new CommandFailure(sentence);
    }
    out.println(sentence);
    out.flush();
    return ExitStatus.ERROR_FOUND;
  }
}
