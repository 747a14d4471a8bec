package dev.rollcall.support.zookeeper;

import dev.rollcall.support.worker.Worker;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.security.auth.login.Configuration;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ClientCnxnSocketNIO;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;

/** One client, with the JVM's login or without. It begins to connect when it is made. */
final class Session {
  /** Short, so that servers which have gone silent are noticed soon. */
  private static final int SESSION_MILLIS = 6_000;

  /** The names of a quarter of a million jobs. The client's own limit holds 17,000. */
  private static final int MAX_ANSWER_BYTES = 16 << 20;

  /** A KDC that is away holds a login up for minutes. */
  private static final long LOGIN_MILLIS = 15_000;

  private static final long NEXT_LOGIN_MILLIS = 60_000;

  private final CuratorFramework curator;
  private final long startedNanos = System.nanoTime();
  private final int timeoutMillis;
  private final boolean jvmHasLogin;
  private final boolean logsIn;
  private final CountDownLatch firstContact = new CountDownLatch(1);
  private volatile boolean answered;
  private volatile boolean denied;

  Session(String address, int timeoutMillis, boolean mayLogIn) {
    // Curator would keep a malformed address to itself, and seem to get no answer.
    if (new ConnectStringParser(address).getServerAddresses().isEmpty()) {
      throw new IllegalArgumentException("no host is named");
    }
    this.timeoutMillis = timeoutMillis;
    // It starts from the system properties, which the job has set for a client of its own.
    ZKClientConfig config = new ZKClientConfig();
    jvmHasLogin = hasLogin(config);
    logsIn = jvmHasLogin && mayLogIn;
    config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, String.valueOf(logsIn));
    config.setProperty(ZKClientConfig.SECURE_CLIENT, "false");
    config.setProperty(
        ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNIO.class.getName());
    config.setProperty(ZKClientConfig.JUTE_MAXBUFFER, String.valueOf(MAX_ANSWER_BYTES));
    config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, String.valueOf(timeoutMillis));
    curator =
        CuratorFrameworkFactory.builder()
            .connectString(address)
            .zkClientConfig(config)
            .sessionTimeoutMs(SESSION_MILLIS)
            .connectionTimeoutMs(Math.min(timeoutMillis, SESSION_MILLIS))
            .retryPolicy(new RetryNTimes(0, 0))
            // It would ask 3.4 servers for their configuration, and replace the user's addresses.
            .ensembleTracker(false)
            .build();
    curator
        .getConnectionStateListenable()
        .addListener(
            (client, state) -> {
              if (state.isConnected()) {
                firstContact.countDown();
              }
            });
    try {
      curator.start();
    } catch (RuntimeException | LinkageError failure) {
      curator.close();
      throw failure;
    }
  }

  private static boolean hasLogin(ZKClientConfig config) {
    String section =
        config.getProperty(
            ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, ZKClientConfig.LOGIN_CONTEXT_NAME_KEY_DEFAULT);
    try {
      return config.isSaslClientEnabled()
          && Configuration.getConfiguration().getAppConfigurationEntry(section) != null;
    } catch (SecurityException unreadableFile) {
      return false;
    }
  }

  /** Whether the login keeps this client from working. It is false while the servers are away. */
  boolean loginFails() throws Exception {
    if (!logsIn) {
      return false;
    }
    if (!awaitFirstContact()) {
      return client().getSaslClient() == null && ageMillis() > LOGIN_MILLIS;
    }
    if (!answered) {
      try {
        // The first request waits for the login.
        client().exists("/", false);
      } catch (KeeperException.AuthFailedException
          | KeeperException.ConnectionLossException refused) {
        // Servers before 3.6 refuse by hanging up.
        return true;
      } catch (KeeperException.NoAuthException stillAnAnswer) {
        // The nodes below may be open.
      }
      answered = true;
    }
    return client().getState() == ZooKeeper.States.AUTH_FAILED;
  }

  /** Whether it has gone without the login for a while, and has missed it. */
  boolean shouldLogInAgain() {
    return denied && ageMillis() > NEXT_LOGIN_MILLIS;
  }

  <T> T run(ZooKeepers.Call<T> work) throws Exception {
    ZooKeeper client = client();
    try {
      if (client.getState() == ZooKeeper.States.AUTH_FAILED) {
        throw new KeeperException.AuthFailedException();
      }
      if (!awaitFirstContact() || !curator.getZookeeperClient().isConnected()) {
        throw new KeeperException.ConnectionLossException();
      }
      return work.on(client());
    } catch (KeeperException.NoAuthException
        | KeeperException.AuthFailedException
        | KeeperException.SessionClosedRequireAuthException refusal) {
      denied = jvmHasLogin && client.getSaslClient() == null;
      throw refusal;
    }
  }

  private boolean awaitFirstContact() throws InterruptedException {
    return firstContact.getCount() == 0
        || firstContact.await(timeoutMillis - ageMillis(), TimeUnit.MILLISECONDS);
  }

  private ZooKeeper client() throws Exception {
    return curator.getZookeeperClient().getZooKeeper();
  }

  private long ageMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
  }

  /** It does not wait for servers that are known to be away. */
  void close() {
    if (curator.getZookeeperClient().isConnected()) {
      curator.close();
    } else {
      closeInBackground();
    }
  }

  void closeInBackground() {
    Worker.daemons("rollcall-zookeeper-close").newThread(curator::close).start();
  }
}
