package dev.rollcall.store.ledger;

import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Writes nodes with the requests that every server since 3.4 knows. */
public final class Nodes {
  private Nodes() {}

  /** Creates the node and its missing parents. Returns false if it was there already. */
  public static boolean create(ZooKeeper client, String path, byte[] data, CreateMode mode)
      throws KeeperException, InterruptedException {
    try {
      client.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, mode);
      return true;
    } catch (KeeperException.NodeExistsException present) {
      return false;
    } catch (KeeperException.NoNodeException orphan) {
      String parent = path.substring(0, path.lastIndexOf('/'));
      if (parent.isEmpty()) {
        throw orphan;
      }
      create(client, parent, new byte[0], CreateMode.PERSISTENT);
      return create(client, path, data, mode);
    }
  }

  static void put(ZooKeeper client, String path, byte[] data)
      throws KeeperException, InterruptedException {
    try {
      client.setData(path, data, -1);
    } catch (KeeperException.NoNodeException first) {
      if (!create(client, path, data, CreateMode.PERSISTENT)) {
        client.setData(path, data, -1);
      }
    }
  }
}
