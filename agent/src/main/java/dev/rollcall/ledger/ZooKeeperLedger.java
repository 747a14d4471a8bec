package dev.rollcall.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.settings.Settings;
import dev.rollcall.zookeeper.Node;
import dev.rollcall.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/** A ledger in ZooKeeper, for drivers that move between machines. */
final class ZooKeeperLedger extends TreeLedger {
  private final String hosts;
  private final String root;
  private final ZooKeepers servers;
  private final NodeClaims claims = new NodeClaims();
  private final Set<LedgerKey> granted = new HashSet<>();

  /** Released while the servers were away. The session may survive that, and the nodes with it. */
  private final Set<LedgerKey> toDrop = new HashSet<>();

  private ZooKeeperLedger(String hosts, String root, long patienceMillis) {
    this.hosts = hosts;
    this.root = root;
    this.servers = new ZooKeepers(hosts, patienceMillis);
  }

  /** The address is {@code hosts/path}. */
  static TreeLedger at(String address, long patienceMillis) {
    int slash = (address + "/").indexOf('/');
    String root = address.substring(slash).replaceAll("/+", "/").replaceAll("/$", "");
    ZooKeeperLedger ledger = new ZooKeeperLedger(address.substring(0, slash), root, patienceMillis);
    ledger.servers.onLossOrReturn(ledger::connectionChanged);
    return ledger;
  }

  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    byte[] data = servers.read(pathOf(key) + "/" + Layout.ENTRY);
    return data == null ? null : EntryFormat.read(NodeData.unpack(data));
  }

  @Override
  public synchronized Claim claim(LedgerKey key) throws IOException {
    toDrop.remove(key);
    Claim claim =
        servers.call(
            client -> {
              try {
                return claims.take(client, pathOf(key));
              } catch (KeeperException.NoAuthException | KeeperException.NotReadOnlyException no) {
                return Claim.UNWRITABLE;
              }
            });
    if (claim == Claim.HELD) {
      granted.add(key);
    }
    return claim;
  }

  @Override
  public boolean isShared(LedgerKey key) throws IOException {
    return servers.read(pathOf(key) + "/" + Layout.SHARED) != null;
  }

  @Override
  public synchronized void write(LedgerKey key, LedgerEntry entry) throws IOException {
    byte[] data = NodeData.pack(EntryFormat.write(key, entry));
    boolean claimed = granted.contains(key);
    // Both steps use one session, so a claim that lapses between them fails the write too.
    servers.call(
        client -> {
          if (claimed && claims.take(client, pathOf(key)) == Claim.TAKEN) {
            throw new IOException("another running job has claimed " + placeOf(key));
          }
          Nodes.put(client, pathOf(key) + "/" + Layout.ENTRY, data);
          return true;
        });
  }

  @Override
  public synchronized void release(LedgerKey key) {
    granted.remove(key);
    toDrop.add(key);
    dropReleased();
  }

  private void connectionChanged() {
    claims.watchAnew();
    dropReleased();
  }

  private synchronized void dropReleased() {
    try {
      for (LedgerKey key : new ArrayList<>(toDrop)) {
        servers.call(client -> claims.drop(client, pathOf(key)));
        toDrop.remove(key);
      }
    } catch (IOException away) {
      // It is tried again when the servers return.
    }
  }

  @Override
  List<String> children(String path) throws IOException {
    List<String> names =
        servers.children(path.isEmpty() && !root.isEmpty() ? root : root + "/" + path);
    return names == null ? Collections.emptyList() : names;
  }

  @Override
  List<Stored> readAll(List<String> paths) throws IOException {
    List<Stored> found = new ArrayList<>();
    Map<String, String> byNode = new HashMap<>();
    paths.forEach(path -> byNode.put(root + "/" + path + "/" + Layout.ENTRY, path));
    for (Node node : servers.readAll(byNode.keySet())) {
      String path = Objects.requireNonNull(byNode.get(node.path));
      found.add(new Stored(path, node.data, node.writtenAt, node.version));
    }
    return found;
  }

  @Override
  boolean isClaimed(String path) throws IOException {
    return children(path).contains(Layout.CLAIM);
  }

  /** A claim or a mark keeps the entry's parent from being deleted, and so fails both steps. */
  @Override
  void remove(Stored entry) throws IOException {
    String node = root + "/" + entry.path;
    if (servers.deleteTogether(
        Op.delete(node + "/" + Layout.ENTRY, entry.version), Op.delete(node, -1))) {
      servers.deleteTogether(Op.delete(node.substring(0, node.lastIndexOf('/')), -1));
    }
  }

  @Override
  String placeOf(String path) {
    return Settings.ZOOKEEPER_SCHEME + hosts + root + "/" + path;
  }

  private String pathOf(LedgerKey key) {
    return root + "/" + Layout.pathOf(key);
  }

  @Override
  public void close() {
    servers.close();
  }
}
