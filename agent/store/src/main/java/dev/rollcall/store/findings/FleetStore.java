package dev.rollcall.store.findings;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.ledger.Layout;
import dev.rollcall.store.ledger.Nodes;
import dev.rollcall.support.zookeeper.Node;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** A fleet's findings in ZooKeeper: one node for each job. An exception's message is a clause. */
public final class FleetStore implements Closeable {
  /** Their names must fit one answer, which a client takes up to 1 MiB. */
  static final int MAX_JOBS = 10_000;

  private static final Duration DEAD_WHEN_FULL = Duration.ofDays(1);
  private static final int PRUNED_AT_A_TIME = 100;
  private static final int READ_AT_ONCE = 50;
  private static final int TRIES = 5;

  private final String hosts;
  private final String jobs;
  private final ZooKeepers servers;

  /** Takes what is read. */
  public interface Visitor {
    /** The text is that of a findings file. */
    void job(String place, String text) throws IOException;
  }

  /** Does no I/O. The place is {@code zk://hosts/path}. */
  public FleetStore(String place, long timeoutMillis) {
    String address = place.substring(Settings.ZOOKEEPER_SCHEME.length());
    int slash = (address + "/").indexOf('/');
    hosts = address.substring(0, slash);
    // One level down, so that a ledger can have the same path.
    jobs = (address.substring(slash) + "/jobs").replaceAll("/+", "/");
    servers = new ZooKeepers(hosts, timeoutMillis);
  }

  /** Returns how many jobs there are. It writes nothing. */
  public int readAll(Visitor visitor, BiConsumer<String, String> whyUnreadable) throws IOException {
    List<String> paths = paths();
    Collections.sort(paths);
    for (int from = 0; from < paths.size(); from += READ_AT_ONCE) {
      for (Node node :
          servers.readAll(paths.subList(from, Math.min(paths.size(), from + READ_AT_ONCE)))) {
        try {
          visitor.job(placeOf(node.path), JobNode.open(node.data));
        } catch (IOException unreadable) {
          whyUnreadable.accept(placeOf(node.path), String.valueOf(unreadable.getMessage()));
        }
      }
    }
    return paths.size();
  }

  /**
   * Other runs of the job write the same node, so it is read, changed, and written if unchanged.
   */
  void write(String job, List<String> lines, Instant now) throws IOException {
    String path = jobs + "/" + Layout.nameOf(job);
    for (int tries = 0; tries < TRIES; tries++) {
      List<Node> found = servers.readAll(Collections.singletonList(path));
      byte[] data;
      try {
        data = JobNode.updated(found.isEmpty() ? new byte[0] : found.get(0).data, job, lines, now);
      } catch (IOException unfit) {
        throw new IOException(placeOf(path) + " is left as it is: " + unfit.getMessage(), unfit);
      }
      if (found.isEmpty()
          ? create(path, data, now)
          : servers.call(client -> replace(client, found.get(0), data))) {
        return;
      }
    }
    throw new IOException("other runs keep writing " + placeOf(path));
  }

  private static boolean replace(ZooKeeper client, Node old, byte[] data)
      throws KeeperException, InterruptedException {
    try {
      client.setData(old.path, data, old.version);
      return true;
    } catch (KeeperException.BadVersionException | KeeperException.NoNodeException overtaken) {
      return false;
    }
  }

  private boolean create(String path, byte[] data, Instant now) throws IOException {
    if (isFull()) {
      prune(now.minus(DEAD_WHEN_FULL));
      if (isFull()) {
        throw new IOException("it holds " + Words.count(MAX_JOBS, "job") + ", and takes no more");
      }
    }
    return servers.call(client -> Nodes.create(client, path, data, CreateMode.PERSISTENT));
  }

  private boolean isFull() throws IOException {
    return servers.call(
        client -> {
          Stat parent = client.exists(jobs, false);
          return parent != null && parent.getNumChildren() >= MAX_JOBS;
        });
  }

  /** Deletes, among a sample, the jobs that were last written before then. */
  void prune(Instant before) throws IOException {
    List<String> paths = paths();
    Collections.shuffle(paths);
    for (String path : paths.subList(0, Math.min(paths.size(), PRUNED_AT_A_TIME))) {
      int version =
          servers.call(
              client -> {
                Stat stat = client.exists(path, false);
                return stat != null && stat.getMtime() < before.toEpochMilli()
                    ? stat.getVersion()
                    : -1;
              });
      if (version >= 0) {
        servers.deleteTogether(Op.delete(path, version));
      }
    }
  }

  private List<String> paths() throws IOException {
    List<String> names = servers.children(jobs);
    List<String> paths = new ArrayList<>();
    if (names != null) {
      names.stream().filter(Layout::isName).forEach(name -> paths.add(jobs + "/" + name));
    }
    return paths;
  }

  private String placeOf(String path) {
    return Settings.ZOOKEEPER_SCHEME + hosts + path;
  }

  @Override
  public void close() {
    servers.close();
  }
}
