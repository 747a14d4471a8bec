package dev.rollcall.support.zookeeper;

import dev.rollcall.model.findings.Words;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a set of ZooKeeper servers, 3.4.6 or newer. It connects on first use and
 * reconnects by itself. Only the first connection is waited for: after that, a call fails at once
 * while the servers are away. It uses the JVM's login where that works, and else goes on without.
 * Each {@link IOException}'s message is a clause fit for a finding.
 */
public final class ZooKeepers implements Closeable {
  /**
   * Work on the bare client. Curator's own {@code create} sends a request that 3.4 servers lack, so
   * Curator only keeps the session.
   */
  public interface Call<T> {
    T on(ZooKeeper client) throws KeeperException, InterruptedException, IOException;
  }

  private final String address;
  private final int timeoutMillis;
  private @Nullable Session session;
  private boolean closed;

  /** Does no I/O. The address is {@code host:port,...}, with or without a chroot. */
  public ZooKeepers(String address, long timeoutMillis) {
    this.address = address;
    // To the client, 0 means for ever.
    this.timeoutMillis = (int) Math.max(1, Math.min(timeoutMillis, Integer.MAX_VALUE));
  }

  /** A node's data, or null if there is no such node. */
  public byte @Nullable [] read(String path) throws IOException {
    return unlessMissing(
        client -> {
          byte[] data = client.getData(path, false, null);
          return data == null ? new byte[0] : data;
        });
  }

  /** The names of a node's children, or null if there is no such node. */
  public @Nullable List<String> children(String path) throws IOException {
    return unlessMissing(client -> client.getChildren(path, false));
  }

  /** Those of the nodes that exist. All requests are out at once, so the caller bounds them. */
  public List<Node> readAll(Collection<String> paths) throws IOException {
    return call(
        client -> {
          BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
          for (String path : paths) {
            client.getData(
                path,
                false,
                (code, asked, context, data, stat) -> answers.add(answer(code, path, data, stat)),
                null);
          }
          List<Node> nodes = new ArrayList<>();
          for (int left = paths.size(); left > 0; left--) {
            Answer answer = answers.poll(timeoutMillis, TimeUnit.MILLISECONDS);
            if (answer == null) {
              throw KeeperException.create(KeeperException.Code.REQUESTTIMEOUT);
            }
            answer.addTo(nodes);
          }
          return nodes;
        });
  }

  private interface Answer {
    void addTo(List<Node> nodes) throws KeeperException;
  }

  private static Answer answer(int number, String path, byte @Nullable [] data, Stat stat) {
    KeeperException.Code code = KeeperException.Code.get(number);
    return nodes -> {
      if (code == KeeperException.Code.OK) {
        nodes.add(
            new Node(path, data == null ? new byte[0] : data, stat.getMtime(), stat.getVersion()));
      } else if (code != KeeperException.Code.NONODE) {
        throw KeeperException.create(code, path);
      }
    };
  }

  private <T> @Nullable T unlessMissing(Call<T> work) throws IOException {
    try {
      return call(work);
    } catch (IOException failure) {
      if (failure.getCause() instanceof KeeperException.NoNodeException) {
        return null;
      }
      throw failure;
    }
  }

  /** Runs the work once. Each request in it waits no longer than the patience. */
  public <T> T call(Call<T> work) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // The client's threads inherit it, and so never pin or see the job's classes.
    thread.setContextClassLoader(ZooKeepers.class.getClassLoader());
    try {
      return connected().run(work);
    } catch (IOException worded) {
      throw worded;
    } catch (KeeperException refusal) {
      throw failure(clause(refusal), refusal);
    } catch (InterruptedException interruption) {
      thread.interrupt();
      throw failure("was still being asked when the thread was interrupted", interruption);
    } catch (Exception | LinkageError other) {
      // Curator declares plain Exception.
      throw failure("cannot be used (" + Words.cause(other) + ")", other);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private Session connected() throws Exception {
    Session current = current(null);
    return current.loginFails() ? current(current) : current;
  }

  /** The session to use, which is not the one whose login has failed. */
  private synchronized Session current(@Nullable Session failed) throws IOException {
    if (closed) {
      throw failure("is no longer in use", null);
    }
    Session last = session;
    if (last != null && !last.equals(failed) && !last.shouldLogInAgain()) {
      return last;
    }
    session = new Session(address, timeoutMillis, failed == null);
    if (last != null) {
      last.closeInBackground();
    }
    return session;
  }

  private static String clause(KeeperException refusal) {
    switch (refusal.code()) {
      case CONNECTIONLOSS:
      case OPERATIONTIMEOUT:
      case REQUESTTIMEOUT:
      case SESSIONEXPIRED:
        return "does not answer";
      case NOAUTH:
        return "denies access to " + refusal.getPath();
      case AUTHFAILED:
      case SESSIONCLOSEDREQUIRESASLAUTH:
        return "refused the login";
      default:
        return "answered " + refusal.code() + " for " + refusal.getPath();
    }
  }

  private IOException failure(String clause, @Nullable Throwable cause) {
    return new IOException("ZooKeeper at " + address + " " + clause, cause);
  }

  /** Ends the session. It does not wait for servers that are known to be away. */
  @Override
  public void close() {
    Session last;
    synchronized (this) {
      closed = true;
      last = session;
      session = null;
    }
    if (last != null) {
      last.close();
    }
  }
}
