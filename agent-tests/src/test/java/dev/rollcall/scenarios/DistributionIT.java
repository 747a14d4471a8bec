package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.Commands;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Maven;
import dev.rollcall.harness.PackedClasses;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a user gets it: copied somewhere, or built from a clone. */
class DistributionIT extends Scenario {
  private static final List<String> RELEASE =
      List.of(
          "rollcall.jar",
          "rollcall-sources.jar",
          "rollcall-javadoc.jar",
          "rollcall-cyclonedx.json");

  private static final Pattern LIBRARY =
      Pattern.compile("\"purl\" *: *\"pkg:maven/(?!dev.rollcall)([^/]+)/([^@]+)@([^?]+)");

  @TempDir Path outside;

  @Test
  void theJarAloneIsEnough() throws IOException {
    Path folder = Files.createDirectory(outside.resolve("empty folder + 100%"));
    Path jar = Files.copy(Project.agentJar(), folder.resolve("renamed.jar"));

    assertWorks(jar);

    assertThat(folder.toFile().list()).containsExactly("renamed.jar");
  }

  @Test
  void itsLoaderFindsEveryPackedClassAndNoneWithAnEqualHash() throws Exception {
    URL[] jar = {Project.agentJar().toUri().toURL()};
    try (URLClassLoader outer = new URLClassLoader(jar, null)) {
      Method open = outer.loadClass("dev.rollcall.boot.PrivateLoader").getDeclaredMethod("open");
      open.setAccessible(true);
      ClassLoader loader = (ClassLoader) open.invoke(null);
      Map<String, byte[]> classes = PackedClasses.of(Project.agentJar());
      classes.keySet().removeIf(name -> name.startsWith("dev/rollcall/boot/"));

      assertThat(classes).isNotEmpty();
      for (Map.Entry<String, byte[]> each : classes.entrySet()) {
        assertThat(loader.getResourceAsStream(each.getKey())).hasBinaryContent(each.getValue());
      }
      String twin = "dev/rollcall/readers/BHent.class";
      assertThat(twin).hasSameHashCodeAs("dev/rollcall/readers/Agent.class");
      assertThat(loader.getResourceAsStream(twin)).isNull();
    }
  }

  @FullTier
  @Test
  void twoClonesBuildTheSameRelease() throws IOException {
    String url = commitWorkingTree().toUri().toString();

    Path first = build(url, "first", "UTC");
    Path second = build(url, "second-clone", "Asia/Tokyo");

    for (String file : RELEASE) {
      assertThat(Files.mismatch(first.resolve(file), second.resolve(file)))
          .as("first difference in " + file)
          .isEqualTo(-1);
    }
    assertThat(entries(first.resolve("rollcall-sources.jar")))
        .contains("dev/rollcall/boot/Entry.java");
    assertThat(entries(first.resolve("rollcall-javadoc.jar")))
        .contains("dev/rollcall/boot/Entry.html");
    assertListsWhatIsBundled(first);
    assertWorks(first.resolve("rollcall.jar"));
  }

  /** The command uses the bundled client, and the ledger makes the agent use Curator. */
  private void assertWorks(Path jar) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders").configure("max.message.bytes", 5_000_000);
    Job job = StaleJob.on(workspace, CLIENT_0_10, broker, orders);
    Outcome.of(job.run(50), orders).read(0, 1);

    List<String> command = Jdk.JAVA_8.command("256m");
    command.addAll(List.of("-jar", jar.toString(), "check", "--group", workspace.group()));
    command.addAll(List.of("--bootstrap-server", broker.bootstrapServers(), "--timeout", "30s"));
    Child check = workspace.start("check", command);
    assertThat(check.awaitExit()).as(check.output()).isEqualTo(1);
    assertThat(check.output()).contains("PARTITIONS_UNREAD");

    String ledger = "zk://" + broker.zooKeeper().address() + "/ledger-" + workspace.group();
    RunningJob guarded =
        job.jvmOption("-javaagent:" + jar + "=timeout=30s")
            .rollcall("ledger", ledger)
            .startAndAwaitVerdict(50);
    Outcome.of(guarded, orders).read(2, 3).added();
    assertThat(guarded.codes()).contains("FETCH_TOO_SMALL").doesNotContain("CHECK_FAILED");
  }

  /**
   * Into a new repository, so that uncommitted changes count and the checkout's own is untouched.
   */
  private Path commitWorkingTree() {
    Path origin = outside.resolve("origin.git");
    git("init", "--bare", origin.toString());
    String repository = "--git-dir=" + origin;
    String tree = "--work-tree=" + Project.ROOT;
    git("-C", Project.ROOT.toString(), repository, tree, "add", "--all");
    git(
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "-c",
        "commit.gpgSign=false",
        repository,
        tree,
        "commit",
        "--no-verify",
        "--message=Snapshot");
    return origin;
  }

  /** Returns the folder with the release's files. */
  private Path build(String url, String name, String timeZone) {
    Path clone = outside.resolve(name);
    git("clone", url, clone.toString());
    Child maven =
        workspace.own(
            Maven.start(
                workspace.nextLog("maven"),
                Map.of("TZ", timeZone),
                "--file",
                clone + "/pom.xml",
                "-Prelease",
                "--projects=agent",
                "--also-make",
                "-DskipTests",
                "package"));
    if (maven.awaitExit(Duration.ofMinutes(15)) != 0) {
      throw maven.failure("The build failed");
    }
    return clone.resolve("agent/target");
  }

  private void git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    Commands.run(workspace, command);
  }

  private static void assertListsWhatIsBundled(Path release) throws IOException {
    Set<String> bundled = new TreeSet<>(PackedClasses.of(release.resolve("rollcall.jar")).keySet());
    bundled.removeIf(name -> name.startsWith("dev/rollcall/"));
    String list = Files.readString(release.resolve("rollcall-cyclonedx.json"));
    for (MatchResult library : LIBRARY.matcher(list).results().toList()) {
      Path jar =
          Path.of(
              System.getProperty("maven.repo.local"),
              library.group(1).replace('.', '/'),
              library.group(2),
              library.group(3),
              library.group(2) + "-" + library.group(3) + ".jar");
      assertThat(bundled.removeAll(Set.copyOf(entries(jar)))).as(jar + " is bundled").isTrue();
    }
    assertThat(bundled).as("classes of no listed library").isEmpty();
    assertThat(list).contains("kafka-clients");
  }

  private static List<String> entries(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      return jar.stream().map(JarEntry::getName).toList();
    }
  }
}
