package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Hadoop installation made of its mini cluster jar: a configuration folder and a class path. */
final class HadoopHome {
  private static final List<String> JARS =
      List.of(
          "org.apache.hadoop:hadoop-client-minicluster:3.3.4",
          "org.apache.hadoop:hadoop-client-runtime:3.3.4",
          "org.bouncycastle:bcpkix-jdk15on:1.70",
          "org.slf4j:slf4j-reload4j:1.7.36");

  final Path conf;
  final List<String> jvmOptions = new ArrayList<>();
  final Map<String, String> environment = new HashMap<>(JobCommand.LOOPBACK);
  private final Workspace workspace;

  HadoopHome(Workspace workspace, Path conf) {
    this.workspace = workspace;
    this.conf = unchecked(() -> Files.createDirectories(conf));
  }

  /** Writes the site file from the resource of its name. */
  void configure(String site, Path folder) {
    String template = unchecked(() -> Files.readString(Project.resource(site)));
    String text = Pattern.compile("\\{port}").matcher(template).replaceAll(at -> "" + Ports.free());
    Unchecked.run(
        () -> Files.writeString(conf.resolve(site), text.replace("{folder}", folder.toString())));
  }

  /** Adds a property to a site file, which need not exist yet. */
  void set(String site, String name, String value) {
    Path file = conf.resolve(site);
    String end = "</configuration>";
    String text =
        Files.exists(file) ? unchecked(() -> Files.readString(file)) : "<configuration>\n" + end;
    String property = "<property><name>%s</name><value>%s</value></property>\n";
    Unchecked.run(
        () -> Files.writeString(file, text.replace(end, property.formatted(name, value) + end)));
  }

  /** Does what {@code bin/hadoop} does. The class is named below {@code org.apache.hadoop}. */
  Child start(String mainClass, Map<String, String> variables, Object... arguments) {
    List<Path> classPath = new ArrayList<>(List.of(conf));
    classPath.addAll(Artifacts.resolve(JARS));
    List<String> command = Jdk.JAVA_8.command("512m");
    command.addAll(jvmOptions);
    command.add("-Duser.home=" + workspace.home());
    command.add("-Djava.io.tmpdir=" + workspace.temporaryFolder());
    command.add("-Dhadoop.tmp.dir=" + workspace.temporaryFolder());
    command.add("-Dlog4j.configuration=" + Project.resource("server-log4j.properties").toUri());
    command.addAll(
        List.of("-cp", Artifacts.classPath(classPath), "org.apache.hadoop." + mainClass));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(variables);
    Path log = workspace.nextLog(mainClass.substring(mainClass.lastIndexOf('.') + 1));
    return workspace.own(new Child(command, all, log));
  }

  /** Returns what it printed, if it ended with this status. */
  String run(int status, String mainClass, Map<String, String> variables, Object... arguments) {
    Child command = start(mainClass, variables, arguments);
    if (command.awaitExit() != status) {
      throw command.failure("Exit status " + command.awaitExit() + " in place of " + status);
    }
    return command.output();
  }
}
