package dev.rollcall.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rollcall.ledger.Ledger.Claim;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/**
 * Claims as ephemeral nodes. A killed run's node stays until its session lapses, so another's node
 * proves a running job only after it has been watched for longer than that.
 */
final class NodeClaims {
  private static final long MARGIN_MILLIS = 2_000;

  /** Marks our nodes, which may outlive the session that made them. */
  private final byte[] token = UUID.randomUUID().toString().getBytes(US_ASCII);

  /** When each node of another run was first seen, by the transaction that created it. */
  private final Map<Long, Long> firstSeenNanos = new ConcurrentHashMap<>();

  /** The entry is the path of the node that holds the claim and the mark. */
  Claim take(ZooKeeper client, String entry)
      throws KeeperException, InterruptedException, ClaimPendingException {
    String path = entry + "/" + Layout.CLAIM;
    Stat stat = new Stat();
    try {
      if (!Arrays.equals(token, client.getData(path, false, stat))) {
        return judgeRival(client, entry, stat.getCzxid());
      }
      if (stat.getEphemeralOwner() == client.getSessionId()) {
        return Claim.HELD;
      }
      client.delete(path, stat.getVersion());
    } catch (KeeperException.NoNodeException free) {
      // Nobody holds it.
    }
    return Nodes.create(client, path, token, CreateMode.EPHEMERAL)
        ? Claim.HELD
        : take(client, entry);
  }

  private Claim judgeRival(ZooKeeper client, String entry, long node)
      throws KeeperException, InterruptedException, ClaimPendingException {
    long now = System.nanoTime();
    long watched = now - firstSeenNanos.computeIfAbsent(node, unseen -> now);
    // A server ends sessions on its tick, which by default is at most half a session.
    long longestLapse = client.getSessionTimeout() * 3L / 2 + MARGIN_MILLIS;
    if (TimeUnit.NANOSECONDS.toMillis(watched) < longestLapse) {
      throw new ClaimPendingException(
          "another run has claimed " + entry + ", and may have just been killed");
    }
    try {
      byte[] note = Layout.SHARED_NOTE.getBytes(US_ASCII);
      Nodes.create(client, entry + "/" + Layout.SHARED, note, CreateMode.PERSISTENT);
    } catch (KeeperException.NoAuthException ignored) {
      // The claim is taken, whether or not we may say so.
    }
    return Claim.TAKEN;
  }

  /** Returns whether there was a node of ours to delete. */
  boolean drop(ZooKeeper client, String entry) throws KeeperException, InterruptedException {
    String path = entry + "/" + Layout.CLAIM;
    try {
      boolean ours = Arrays.equals(token, client.getData(path, false, null));
      if (ours) {
        client.delete(path, -1);
      }
      return ours;
    } catch (KeeperException.NoNodeException lapsed) {
      return false;
    }
  }

  /** Servers that restart or elect a leader give every session, a dead run's too, a new life. */
  void watchAnew() {
    firstSeenNanos.clear();
  }
}
