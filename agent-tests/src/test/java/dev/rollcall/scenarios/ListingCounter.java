package dev.rollcall.scenarios;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Workspace;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** A 0.10.0 broker behind a relay, which counts the agent's requests for all of its topics. */
final class ListingCounter implements AutoCloseable {
  private final ServerSocket entrance =
      unchecked(() -> new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1")));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger listings = new AtomicInteger();
  final Broker broker;

  ListingCounter(Workspace workspace) {
    workspace.own(this);
    broker =
        workspace.privateBroker(
            BrokerStack.KAFKA_0_10, Map.of("advertised.listeners", "PLAINTEXT://" + address()));
    threads.submit(this::accept);
  }

  String address() {
    return "127.0.0.1:" + entrance.getLocalPort();
  }

  int listings() {
    return listings.get();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    threads.shutdown();
  }

  private Void accept() throws IOException {
    int port = Integer.parseInt(broker.bootstrapServers().replaceAll(".*:", ""));
    while (true) {
      Socket client = entrance.accept();
      Socket server = new Socket("127.0.0.1", port);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      relay(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
      relay(server, () -> forward(client, server));
    }
  }

  /** When one side hangs up, so does the relay on the other. */
  private void relay(Socket to, Callable<?> copy) {
    threads.submit(
        () -> {
          try (to) {
            return copy.call();
          }
        });
  }

  private Void forward(Socket client, Socket server) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    while (true) {
      byte[] request = in.readNBytes(in.readInt());
      ByteBuffer fields = ByteBuffer.wrap(request);
      RequestHeader header = RequestHeader.parse(fields);
      if (header.clientId().startsWith("rollcall")
          && header.apiKey() == ApiKeys.METADATA
          && MetadataRequest.parse(fields, header.apiVersion()).isAllTopics()) {
        listings.incrementAndGet();
      }
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + request.length);
      server.getOutputStream().write(frame.putInt(request.length).put(request).array());
    }
  }
}
