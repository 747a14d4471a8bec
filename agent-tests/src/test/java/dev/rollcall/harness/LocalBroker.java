package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.common.Uuid;

/** A broker in a child JVM, with its own ZooKeeper where the version needs one. */
public final class LocalBroker implements Broker {
  private final BrokerStack stack;
  private final Path folder;
  private final int id;
  private final int port = Ports.free();
  private final int advertisedPort;
  private final ZooKeeper zooKeeper;
  private final List<LocalBroker> peers = new ArrayList<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private Child process;
  private int starts;
  private volatile boolean frozen;

  /**
   * In the values of the overrides, {port} and {controllerPort} stand for those ports. A name that
   * starts with -D is a system property.
   */
  LocalBroker(BrokerStack stack, Path folder, Map<String, String> overrides) {
    this(stack, folder, overrides, IntUnaryOperator.identity());
  }

  /** The last argument is given the broker's port, and returns the one that clients are to use. */
  LocalBroker(
      BrokerStack stack, Path folder, Map<String, String> overrides, IntUnaryOperator advertise) {
    this(
        stack,
        folder,
        0,
        stack.hasZooKeeper() ? new ZooKeeper(stack, folder) : null,
        overrides,
        advertise);
  }

  LocalBroker(
      BrokerStack stack,
      Path folder,
      int id,
      ZooKeeper zooKeeper,
      Map<String, String> overrides,
      IntUnaryOperator advertise) {
    this.stack = stack;
    this.folder = folder;
    this.id = id;
    this.zooKeeper = zooKeeper;
    advertisedPort = advertise.applyAsInt(port);
    Unchecked.run(() -> writeSettings(overrides));
    if (zooKeeper == null) {
      formatStorage();
    }
    start();
  }

  /** Starts one more broker in this cluster. Needs ZooKeeper. */
  public LocalBroker addPeer() {
    LocalBroker peer =
        new LocalBroker(
            stack, folder, peers.size() + 1, zooKeeper(), Map.of(), IntUnaryOperator.identity());
    peers.add(peer);
    return peer;
  }

  /** Its {@code server.properties}. */
  public Path settingsFile() {
    return folder.resolve("server-" + id + ".properties");
  }

  /** The JVM of the latest start, for its log. */
  public Child process() {
    return process;
  }

  @Override
  public BrokerStack stack() {
    return stack;
  }

  @Override
  public int id() {
    return id;
  }

  @Override
  public String bootstrapServers() {
    return "127.0.0.1:" + advertisedPort;
  }

  @Override
  public ZooKeeper zooKeeper() {
    return Objects.requireNonNull(zooKeeper, "This broker has no ZooKeeper");
  }

  @Override
  public Administration admin() {
    return stack.hasAdminApi()
        ? new ApiAdministration(bootstrapServers())
        : new ZooKeeperAdministration(stack, zooKeeper, logs());
  }

  @Override
  public void start() {
    // A killed broker's registration would block this start until its session expired.
    if (zooKeeper != null && starts > 0) {
      deregister();
    }
    List<String> command = stack.command("1g", "kafka.Kafka", settingsFile().toString());
    command.addAll(1, jvmOptions);
    process =
        new Child(command, Map.of(), folder.resolve("broker-" + id + "-" + ++starts + ".log"));
    process.awaitLine(
        zooKeeper == null
            ? "Kafka Server started"
            : stack.hasAdminApi() ? "] started" : "], started");
  }

  @Override
  public void stop() {
    process.kill();
    frozen = false;
  }

  /** Does what the end of a stopped broker's session does: its partitions lose their leader. */
  public void deregister() {
    unchecked(() -> zooKeeper.client().delete().quietly().forPath("/brokers/ids/" + id));
    if (zooKeeper.exists("/controller")
        && zooKeeper.read("/controller").contains("\"brokerid\":" + id + ",")) {
      unchecked(() -> zooKeeper.client().delete().quietly().forPath("/controller"));
    }
  }

  @Override
  public void freeze() {
    frozen = true;
    process.freeze();
  }

  @Override
  public void thaw() {
    process.thaw();
    frozen = false;
  }

  @Override
  public void close() {
    peers.forEach(LocalBroker::stop);
    stop();
    if (zooKeeper != null) {
      zooKeeper.close();
    }
    Project.delete(folder.resolve("data"));
  }

  boolean answers() {
    return process.isAlive() && !frozen;
  }

  private Path logs() {
    return folder.resolve("data/broker-" + id);
  }

  private void writeSettings(Map<String, String> overrides) throws IOException {
    Properties settings = new Properties();
    for (String name : List.of("broker", zooKeeper == null ? "broker-kraft" : "broker-zookeeper")) {
      try (InputStream file = Files.newInputStream(Project.resource(name + ".properties"))) {
        settings.load(file);
      }
    }
    settings.put("log.dirs", logs().toString());
    settings.put(zooKeeper == null ? "node.id" : "broker.id", String.valueOf(id));
    if (zooKeeper != null) {
      settings.put("zookeeper.connect", zooKeeper.address());
    }
    if (advertisedPort != port) {
      settings.put("advertised.listeners", "PLAINTEXT://" + bootstrapServers());
    }
    overrides.forEach(
        (name, value) -> {
          if (name.startsWith("-D")) {
            jvmOptions.add(name + "=" + value);
          } else {
            settings.put(name, value);
          }
        });
    String controllerPort = String.valueOf(Ports.free());
    settings.replaceAll(
        (name, value) ->
            value
                .toString()
                .replace("{port}", String.valueOf(port))
                .replace("{controllerPort}", controllerPort));
    try (OutputStream file = Files.newOutputStream(settingsFile())) {
      settings.store(file, null);
    }
  }

  private void formatStorage() {
    String cluster = Uuid.randomUuid().toString();
    Child format =
        new Child(
            stack.command(
                "256m",
                "kafka.tools.StorageTool",
                "format",
                "-t",
                cluster,
                "-c",
                settingsFile().toString()),
            Map.of(),
            folder.resolve("format.log"));
    if (format.awaitExit() != 0) {
      throw format.failure("Could not format the broker's storage");
    }
  }
}
