package dev.rollcall.benchmark;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Ports;
import dev.rollcall.harness.Unchecked;
import dev.rollcall.harness.Workspace;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A broker with a second address, where the agent's requests are noted on their way in. */
public final class RequestTap implements AutoCloseable {
  /** A metadata request for every topic of the cluster. */
  public static final String ALL_TOPICS = "Metadata of all topics";

  private final ServerSocket entrance =
      unchecked(() -> new ServerSocket(0, 1_000, InetAddress.getByName("127.0.0.1")));
  private final int brokerPort = Ports.free();
  private final Broker broker;
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);

  private record Request(String kind, long nanos) {}

  public RequestTap(Workspace workspace) {
    String listeners = "PLAINTEXT://127.0.0.1:{port},TAPPED://127.0.0.1:";
    broker =
        workspace.privateBroker(
            BrokerStack.KAFKA_2_8,
            Map.of(
                "listeners",
                listeners + brokerPort,
                "advertised.listeners",
                listeners + entrance.getLocalPort(),
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,TAPPED:PLAINTEXT",
                "log.retention.check.interval.ms",
                "300000"));
    workspace.own(this);
    inBackground(entrance, this::accept);
  }

  /** Its own address does not pass the tap. */
  public Broker broker() {
    return broker;
  }

  public String address() {
    return "127.0.0.1:" + entrance.getLocalPort();
  }

  /** The kinds of the agent's requests so far. */
  public List<String> requests() {
    return requests.stream().map(Request::kind).toList();
  }

  /** Keeps the agent's requests from the broker until {@link #release}. The job's own pass. */
  public void hold() {
    released = new CompletableFuture<>();
  }

  public boolean isHoldingARequest() {
    return released.getNumberOfDependents() > 0;
  }

  public void release() {
    released.complete(null);
  }

  long mostInASecond() {
    return Collections.max(
        requests.stream()
            .collect(
                Collectors.groupingBy(
                    request -> request.nanos / 1_000_000_000, Collectors.counting()))
            .values());
  }

  public void forget() {
    requests.clear();
  }

  /**
   * The kinds of the requests so far, in groups that each ended with this much silence. A group
   * that lasted longer than that may be two, and is left out.
   */
  List<List<String>> bursts(Duration silence) {
    List<Request> all = List.copyOf(requests);
    List<List<String>> bursts = new ArrayList<>();
    int from = 0;
    for (int next = 1; next < all.size(); next++) {
      if (all.get(next).nanos - all.get(next - 1).nanos >= silence.toNanos()) {
        if (all.get(next - 1).nanos - all.get(from).nanos < silence.toNanos()) {
          bursts.add(all.subList(from, next).stream().map(Request::kind).toList());
        }
        from = next;
      }
    }
    return bursts;
  }

  @Override
  public void close() throws IOException {
    release();
    entrance.close();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = entrance.accept();
      Socket server = new Socket("127.0.0.1", brokerPort);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
      inBackground(server, () -> forward(client, server));
    }
  }

  private void forward(Socket client, Socket server) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    while (true) {
      byte[] request = new byte[in.readInt()];
      in.readFully(request);
      admit(ByteBuffer.wrap(request));
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + request.length);
      server.getOutputStream().write(frame.putInt(request.length).put(request).array());
    }
  }

  private void admit(ByteBuffer request) {
    RequestHeader header = RequestHeader.parse(request);
    if (header.clientId().startsWith("rollcall")) {
      boolean lists =
          header.apiKey() == ApiKeys.METADATA
              && MetadataRequest.parse(request, header.apiVersion()).isAllTopics();
      requests.add(new Request(lists ? ALL_TOPICS : header.apiKey().name, System.nanoTime()));
      released.join();
    }
  }

  /** Each loop ends when its socket is closed, and then closes the one that it wrote to. */
  private static void inBackground(AutoCloseable written, Unchecked.Step loop) {
    Thread thread =
        new Thread(
            () -> {
              try (written) {
                loop.run();
              } catch (IOException closed) {
                // One side has hung up.
              } catch (Exception unexpected) {
                throw new IllegalStateException(unexpected);
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
