package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * Stands in front of a scenario's brokers and holds up the agent's look-ups, so that a race has one
 * outcome. It changes no byte, and all other clients pass at once.
 */
public final class LookupProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = unchecked(() -> InetAddress.getByName("127.0.0.1"));

  private final List<ServerSocket> entrances = new CopyOnWriteArrayList<>();
  private final List<Hold> holds = new CopyOnWriteArrayList<>();

  /** A request of the agent's. */
  public record Lookup(short api, boolean listsAllTopics) {
    public boolean readsCommits() {
      return api == ApiKeys.OFFSET_FETCH.id;
    }
  }

  /** Look-ups that wait, with all that follow them on their connections. */
  public final class Hold {
    private final Predicate<Lookup> matches;
    private final boolean ofAnswers;
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile boolean caughtOne;

    private Hold(Predicate<Lookup> matches, boolean ofAnswers) {
      this.matches = matches;
      this.ofAnswers = ofAnswers;
      holds.add(this);
    }

    public void awaitCaught() {
      Await.until("a look-up to be held up", () -> caughtOne);
    }

    public void release() {
      holds.remove(this);
      released.countDown();
    }

    private void block() throws InterruptedException {
      caughtOne = true;
      released.await();
    }
  }

  /** The broker gets these requests only on release, so the answers are late and fresh. */
  public Hold holdRequests(Predicate<Lookup> matches) {
    return new Hold(matches, false);
  }

  /** The broker answers these requests at once, so the answers are late and stale. */
  public Hold holdAnswers(Predicate<Lookup> matches) {
    return new Hold(matches, true);
  }

  @Override
  public void close() throws IOException {
    holds.forEach(Hold::release);
    for (ServerSocket entrance : entrances) {
      entrance.close();
    }
  }

  /** Opens a port that leads to the broker's, and returns it. */
  int inFrontOf(int brokerPort) {
    ServerSocket entrance = unchecked(() -> new ServerSocket(Ports.free(), 50, LOOPBACK));
    entrances.add(entrance);
    inBackground(
        entrance,
        () -> {
          while (true) {
            Socket client = entrance.accept();
            inBackground(client, () -> serve(client, brokerPort));
          }
        });
    return entrance.getLocalPort();
  }

  private void serve(Socket client, int brokerPort) throws IOException, InterruptedException {
    Map<Integer, Hold> heldAnswers = new ConcurrentHashMap<>();
    try (Socket broker = new Socket(LOOPBACK, brokerPort)) {
      inBackground(
          client, () -> relay(broker, client, answer -> heldAnswers.remove(answer.getInt())));
      relay(client, broker, request -> holdFor(request, heldAnswers));
    }
  }

  /** The header is read here, since the harness's client knows no later broker's versions. */
  private Hold holdFor(ByteBuffer request, Map<Integer, Hold> heldAnswers) {
    short api = request.getShort();
    short version = request.getShort();
    int correlationId = request.getInt();
    byte[] clientId = new byte[Math.max(0, request.getShort())];
    request.get(clientId);
    if (!new String(clientId, UTF_8).startsWith("rollcall")) {
      return null;
    }
    // An empty list of topics means all of them in version 0, and a null list up to version 8.
    boolean listsAll =
        api == ApiKeys.METADATA.id && version <= 8 && request.getInt() == (version == 0 ? 0 : -1);
    Lookup lookup = new Lookup(api, listsAll);
    Hold hold = holds.stream().filter(each -> each.matches.test(lookup)).findFirst().orElse(null);
    if (hold != null && hold.ofAnswers) {
      heldAnswers.put(correlationId, hold);
      return null;
    }
    return hold;
  }

  private static void relay(Socket from, Socket to, Function<ByteBuffer, Hold> holdFor)
      throws IOException, InterruptedException {
    to.setTcpNoDelay(true);
    DataInputStream in = new DataInputStream(from.getInputStream());
    while (true) {
      int size = in.readInt();
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size);
      in.readFully(frame.array(), Integer.BYTES, size);
      Hold hold = holdFor.apply(frame);
      if (hold != null) {
        hold.block();
      }
      to.getOutputStream().write(frame.array());
    }
  }

  private static void inBackground(AutoCloseable closedAfter, Unchecked.Step loop) {
    Thread thread =
        new Thread(
            () -> {
              try (closedAfter) {
                loop.run();
              } catch (IOException hungUp) {
                // One side has gone, and closing tells the other.
              } catch (Exception unexpected) {
                throw new IllegalStateException(unexpected);
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
