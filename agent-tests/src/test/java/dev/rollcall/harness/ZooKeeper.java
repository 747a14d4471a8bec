package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;

/** The ZooKeeper that a Kafka version ships with, in a child JVM. */
public final class ZooKeeper implements AutoCloseable {
  private final BrokerStack stack;
  private final Path folder;
  private final List<String> jvmOptions;
  private final int port = Ports.free();
  private final CuratorFramework client;
  private Child process;
  private int starts;

  ZooKeeper(BrokerStack stack, Path folder, String... jvmOptions) {
    this.jvmOptions = List.of(jvmOptions);
    this.stack = stack;
    this.folder = folder;
    unchecked(
        () ->
            Files.writeString(
                folder.resolve("zoo.cfg"),
                """
        dataDir=%s
        clientPort=%d
        clientPortAddress=127.0.0.1
        maxClientCnxns=0
        maxSessionTimeout=120000
        forceSync=no
        admin.enableServer=false
        """
                    .formatted(folder.resolve("data/zookeeper"), port)));
    start();
    client =
        CuratorFrameworkFactory.builder()
            .connectString(address())
            .ensembleTracker(false)
            .retryPolicy(new RetryNTimes(20, 500))
            .build();
    client.start();
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  public void start() {
    List<String> command =
        stack.command("128m", "org.apache.zookeeper.server.ZooKeeperServerMain", "zoo.cfg");
    command.add(1, "-Dzookeeper.preAllocSize=1024");
    command.addAll(1, jvmOptions);
    process = new Child(command, Map.of(), folder.resolve("zookeeper-" + ++starts + ".log"));
    process.await("ZooKeeper to serve", this::serves);
  }

  public void stop() {
    process.kill();
  }

  public void freeze() {
    process.freeze();
  }

  public void thaw() {
    process.thaw();
  }

  public CuratorFramework client() {
    return client;
  }

  public String read(String path) {
    return new String(unchecked(() -> client.getData().forPath(path)), UTF_8);
  }

  /** Creates the node and its parents if need be. */
  public void write(String path, String text) {
    if (exists(path)) {
      unchecked(() -> client.setData().forPath(path, text.getBytes(UTF_8)));
    } else {
      create(path, text, CreateMode.PERSISTENT);
    }
  }

  /** With the bare client, since Curator's own create is a request that ZooKeeper 3.4 lacks. */
  void create(String path, String text, CreateMode mode) {
    Unchecked.run(
        () -> {
          var bare = client.getZookeeperClient().getZooKeeper();
          ZKPaths.mkdirs(bare, path, false);
          bare.create(path, text.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, mode);
        });
  }

  public boolean exists(String path) {
    return unchecked(() -> client.checkExists().forPath(path)) != null;
  }

  /** Empty if the node is missing. */
  public List<String> children(String path) {
    return unchecked(
        () -> {
          try {
            return client.getChildren().forPath(path);
          } catch (KeeperException.NoNodeException missing) {
            return List.of();
          }
        });
  }

  @Override
  public void close() {
    stop();
    client.close();
  }

  private boolean serves() {
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket.setSoTimeout(1000);
      socket.getOutputStream().write("srvr".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8).contains("standalone");
    } catch (IOException notYet) {
      return false;
    }
  }
}
