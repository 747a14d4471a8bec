package dev.rollcall.store.backend;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.Words;
import dev.rollcall.support.zookeeper.Node;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/** A store in ZooKeeper. It sends only requests that every server since 3.4 knows. */
final class ZooKeeperStore implements Store {
  /** A server drops the connection, with no reason given, at a request of 1 MiB. */
  private static final int MAX_BYTES = (1 << 20) - 4_096;

  /** A server fills in the client's identity, and refuses the list if the client has none. */
  private static final List<ACL> OWNED =
      Arrays.asList(
          new ACL(ZooDefs.Perms.ALL, ZooDefs.Ids.AUTH_IDS),
          new ACL(ZooDefs.Perms.READ, ZooDefs.Ids.ANYONE_ID_UNSAFE));

  /** The jobs whose older nodes have been looked at. */
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();

  private final String hosts;
  private final String root;
  private final ZooKeepers servers;

  /** The address is {@code hosts/path}. */
  ZooKeeperStore(String address, long timeoutMillis) {
    int slash = (address + "/").indexOf('/');
    hosts = address.substring(0, slash);
    root = address.substring(slash).replaceAll("/+", "/").replaceAll("/$", "");
    servers = new ZooKeepers(hosts, timeoutMillis);
  }

  @Override
  public List<Item> getAll(List<String> keys) throws IOException {
    List<String> paths = keys.stream().map(this::pathOf).collect(Collectors.toList());
    List<Item> found = new ArrayList<>();
    try {
      for (Node node : servers.readAll(paths)) {
        String key = node.path.substring(root.length() + 1);
        found.add(new Item(key, node.data, node.writtenAt, node.version));
      }
    } catch (IOException failure) {
      throw sorted(failure);
    }
    return found;
  }

  @Override
  public List<String> list(String key) throws IOException {
    try {
      List<String> names = servers.children(pathOf(key));
      return names == null ? new ArrayList<>() : names;
    } catch (IOException failure) {
      throw sorted(failure);
    }
  }

  @Override
  public void put(String key, byte[] bytes) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw new IOException(
          "the entry takes " + Words.count(bytes.length, "byte") + ", more than a node holds");
    }
    String job = Keys.jobOf(key);
    if (Keys.isOwn(job) && !claimed.contains(job)) {
      change(client -> claim(client, pathOf(job)));
      claimed.add(job);
    }
    change(client -> put(client, pathOf(key), bytes));
  }

  /**
   * Closes what a run without a login has left open. The top goes last, so that a closed node has
   * nothing open below it. Returns false if this client has no login either.
   */
  private static boolean claim(ZooKeeper client, String path)
      throws KeeperException, InterruptedException {
    try {
      Stat stat = new Stat();
      if (client.getACL(path, stat).equals(ZooDefs.Ids.OPEN_ACL_UNSAFE)) {
        for (String name : client.getChildren(path, false)) {
          if (!claim(client, path + "/" + name)) {
            return false;
          }
        }
        client.setACL(path, OWNED, stat.getAversion());
      }
      return true;
    } catch (KeeperException.InvalidACLException noLogin) {
      return false;
    } catch (KeeperException.NoNodeException
        | KeeperException.BadVersionException
        | KeeperException.NoAuthException notOursToClose) {
      return true;
    }
  }

  boolean put(ZooKeeper client, String path, byte[] bytes)
      throws KeeperException, InterruptedException {
    try {
      client.setData(path, bytes, -1);
    } catch (KeeperException.NoNodeException first) {
      if (!create(client, path, bytes)) {
        client.setData(path, bytes, -1);
      }
    }
    return true;
  }

  /** Creates the node and its missing parents. Returns false if it was there already. */
  private boolean create(ZooKeeper client, String path, byte[] bytes)
      throws KeeperException, InterruptedException {
    try {
      createOne(client, path, bytes);
      return true;
    } catch (KeeperException.NodeExistsException present) {
      return false;
    } catch (KeeperException.NoNodeException orphan) {
      String parent = Keys.folderOf(path);
      if (parent.isEmpty()) {
        throw orphan;
      }
      create(client, parent, new byte[0]);
      return create(client, path, bytes);
    }
  }

  private void createOne(ZooKeeper client, String path, byte[] bytes)
      throws KeeperException, InterruptedException {
    if (path.length() > root.length() && Keys.isOwn(path.substring(root.length() + 1))) {
      try {
        client.create(path, bytes, OWNED, CreateMode.PERSISTENT);
        return;
      } catch (KeeperException.InvalidACLException noLogin) {
        // Then it is open, as the shared ones are.
      }
    }
    client.create(path, bytes, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
  }

  @Override
  public void delete(Item item) throws IOException {
    change(
        client -> {
          try {
            client.delete(pathOf(item.key), item.version);
            for (String folder : Keys.ownFoldersOf(item.key)) {
              client.delete(pathOf(folder), -1);
            }
            return true;
          } catch (KeeperException.NoNodeException
              | KeeperException.BadVersionException
              | KeeperException.NotEmptyException inUse) {
            return false;
          }
        });
  }

  private void change(ZooKeepers.Call<Boolean> work) throws IOException {
    try {
      servers.call(work);
    } catch (IOException failure) {
      throw sorted(failure);
    }
  }

  private static IOException sorted(IOException failure) {
    return failure.getCause() instanceof KeeperException.NoAuthException
        ? new DeniedException(String.valueOf(failure.getMessage()), failure)
        : failure;
  }

  @Override
  public String placeOf(String key) {
    return Settings.ZOOKEEPER_SCHEME + hosts + pathOf(key);
  }

  private String pathOf(String key) {
    return key.isEmpty() && !root.isEmpty() ? root : root + "/" + key;
  }

  @Override
  public void close() {
    servers.close();
  }
}
