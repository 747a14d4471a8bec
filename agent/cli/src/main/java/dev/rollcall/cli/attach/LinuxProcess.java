package dev.rollcall.cli.attach;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code /proc} says about a process. Attaching starts with SIGQUIT, which ends most programs,
 * so every reason to refuse is looked for here first.
 */
final class LinuxProcess {
  private static final int SIGQUIT_BIT = 1 << 2;

  private final String pid;
  private final Path folder;
  private final Path self;

  LinuxProcess(Path proc, String pid) {
    this.pid = pid;
    this.folder = proc.resolve(pid);
    this.self = proc.resolve("self");
  }

  static Optional<LinuxProcess> ifOnLinux(String pid) {
    Path proc = Paths.get("/proc");
    return Files.exists(proc.resolve("self/status"))
        ? Optional.of(new LinuxProcess(proc, pid))
        : Optional.empty();
  }

  void requireAttachable() {
    if (!Files.exists(folder)) {
      throw new CommandFailure("There is no process " + pid + "; jps -m lists the running JVMs.");
    }
    try {
      Map<String, List<String>> status = statusOf(folder);
      requireOurs(status);
      requireRunning(status);
      if (!isJvm()) {
        throw refusal("is not a JVM; jps -m lists the running JVMs");
      }
      requireWilling(status);
    } catch (IOException failure) {
      throw refusal("cannot be examined (" + Words.cause(failure) + ")");
    }
  }

  boolean isOurJvm() throws IOException {
    return isOurs(statusOf(folder)) && isJvm();
  }

  List<String> arguments() throws IOException {
    return Arrays.asList(textOf("cmdline").split("\0", -1));
  }

  private boolean isJvm() throws IOException {
    return textOf("maps").contains("/libjvm.so");
  }

  private boolean isOurs(Map<String, List<String>> status) throws IOException {
    return field(status, "Uid", 1).equals(field(statusOf(self), "Uid", 1));
  }

  private void requireOurs(Map<String, List<String>> status) throws IOException {
    String process = field(status, "Tgid", 0);
    if (!process.equals(pid)) {
      throw new CommandFailure(pid + " is a thread of process " + process + "; attach to that.");
    }
    if (!isOurs(status)) {
      String owner = Files.getOwner(folder).getName();
      throw refusal("belongs to the user " + owner + "; run this command as that user");
    }
  }

  private void requireRunning(Map<String, List<String>> status) throws IOException {
    String state = field(status, "State", 0);
    if (state.equals("Z")) {
      throw refusal("has ended");
    }
    if (state.equalsIgnoreCase("T")) {
      throw refusal("is stopped, and cannot answer until it is continued");
    }
  }

  private void requireWilling(Map<String, List<String>> status) throws IOException {
    String options = textOf("environ") + textOf("cmdline");
    if (options.lastIndexOf("-XX:+DisableAttachMechanism")
        > options.lastIndexOf("-XX:-DisableAttachMechanism")) {
      throw refusal("forbids attaching (-XX:+DisableAttachMechanism); " + RunningJvm.RESTART);
    }
    Path network = folder.resolve("ns/net");
    if (Files.isSymbolicLink(network)
        && !Files.readSymbolicLink(network)
            .equals(Files.readSymbolicLink(self.resolve("ns/net")))) {
      throw refusal("runs in another container; run this command inside it");
    }
    String caught = field(status, "SigCgt", 0);
    boolean catchesQuit =
        (Character.digit(caught.charAt(caught.length() - 1), 16) & SIGQUIT_BIT) != 0;
    if (!catchesQuit && !Files.exists(folder.resolve("root/tmp/.java_pid" + pid))) {
      throw refusal("does not listen for an attach, since it is still starting or runs with -Xrs");
    }
  }

  private String textOf(String name) throws IOException {
    return new String(Files.readAllBytes(folder.resolve(name)), ISO_8859_1);
  }

  private static Map<String, List<String>> statusOf(Path process) throws IOException {
    Map<String, List<String>> fields = new HashMap<>();
    for (String line : Files.readAllLines(process.resolve("status"), ISO_8859_1)) {
      List<String> words = Arrays.asList(line.split(":?\\s+", -1));
      fields.put(words.get(0), words.subList(1, words.size()));
    }
    return fields;
  }

  private static String field(Map<String, List<String>> status, String name, int index)
      throws IOException {
    List<String> values = status.get(name);
    if (values == null || values.size() <= index) {
      throw new IOException("its status has no " + name);
    }
    return values.get(index);
  }

  private CommandFailure refusal(String clause) {
    return new CommandFailure("Process " + pid + " " + clause + ".");
  }
}
