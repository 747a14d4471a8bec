package dev.rollcall.store.ledger;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.store.ledger.TreeLedger.Stored;
import dev.rollcall.support.zookeeper.Node;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.zookeeper.Op;
import org.jspecify.annotations.Nullable;

/** A ledger in ZooKeeper, for drivers that move between machines. */
final class ZooKeeperLedger extends TreeLedger {
  private final String hosts;
  private final String root;
  private final ZooKeepers servers;

  private ZooKeeperLedger(String hosts, String root, long timeoutMillis) {
    this.hosts = hosts;
    this.root = root;
    this.servers = new ZooKeepers(hosts, timeoutMillis);
  }

  /** The address is {@code hosts/path}. */
  static TreeLedger at(String address, long timeoutMillis) {
    int slash = (address + "/").indexOf('/');
    String root = address.substring(slash).replaceAll("/+", "/").replaceAll("/$", "");
    return new ZooKeeperLedger(address.substring(0, slash), root, timeoutMillis);
  }

  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    byte[] data = servers.read(pathOf(key) + "/" + Layout.ENTRY);
    return data == null ? null : EntryFormat.read(NodeData.unpack(data));
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    byte[] data = NodeData.pack(EntryFormat.write(key, entry));
    servers.call(
        client -> {
          Nodes.put(client, pathOf(key) + "/" + Layout.ENTRY, data);
          return true;
        });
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
  void remove(Stored entry) throws IOException {
    String node = root + "/" + entry.path;
    List<Op> deletions = new ArrayList<>();
    for (String name : children(entry.path)) {
      deletions.add(Op.delete(node + "/" + name, name.equals(Layout.ENTRY) ? entry.version : -1));
    }
    deletions.add(Op.delete(node, -1));
    if (servers.deleteTogether(deletions.toArray(new Op[0]))) {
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
