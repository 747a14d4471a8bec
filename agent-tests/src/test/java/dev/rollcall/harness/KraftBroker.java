package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.Uuid;

/** Kafka 3.9 without ZooKeeper: the only KRaft broker of the stacks that talks to a 0.8 client. */
public final class KraftBroker implements Broker {
  private final Workspace workspace;
  private final int port = Ports.free();
  private final String settingsFile;
  private Child process;

  /** It ends with the workspace. */
  public KraftBroker(Workspace workspace) {
    this.workspace = workspace;
    String settings =
        String.join(
                "\n",
                template("broker"),
                template("broker-kraft"),
                "node.id=" + id(),
                "log.dirs=" + workspace.temporaryFolder().resolve("kraft"))
            .replace("{port}", String.valueOf(port))
            .replace("{controllerPort}", String.valueOf(Ports.free()));
    Path file = workspace.file("kraft.properties");
    settingsFile = unchecked(() -> Files.writeString(file, settings)).toString();
    String cluster = Uuid.randomUuid().toString();
    Commands.run(
        workspace,
        stack()
            .command(
                "256m", "kafka.tools.StorageTool", "format", "-t", cluster, "-c", settingsFile));
    start();
  }

  @Override
  public BrokerStack stack() {
    return BrokerStack.KAFKA_3_9;
  }

  @Override
  public int id() {
    return 0;
  }

  @Override
  public String bootstrapServers() {
    return "127.0.0.1:" + port;
  }

  @Override
  public ZooKeeper zooKeeper() {
    throw new IllegalStateException("This broker has no ZooKeeper");
  }

  @Override
  public Administration admin() {
    return new ApiAdministration(bootstrapServers());
  }

  @Override
  public void start() {
    List<String> command = stack().command("1g", "kafka.Kafka", settingsFile);
    process = workspace.start("kraft", command);
    process.awaitLine("Kafka Server started");
  }

  @Override
  public void stop() {
    process.kill();
  }

  @Override
  public void freeze() {
    process.freeze();
  }

  @Override
  public void thaw() {
    process.thaw();
  }

  @Override
  public void close() {
    stop();
  }

  private static String template(String name) {
    return unchecked(() -> Files.readString(Project.resource(name + ".properties")));
  }
}
