package dev.rollcall.kafka;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lombok.Getter;

/**
 * Plaintext connections to brokers. It is written by hand because kafka-clients cannot talk to 0.8
 * and 0.9, and cannot show a record's size without loading the record.
 */
final class Wire {
  private final Map<Address, Socket> sockets = new HashMap<>();
  @Getter private int connectionsMade;

  <T> T ask(Address broker, Request request, Deadline deadline, Reader<T> reader)
      throws IOException {
    boolean reused = sockets.containsKey(broker);
    try {
      send(broker, request, deadline);
      return receive(broker, deadline, reader);
    } catch (IOException failure) {
      hangUp(broker);
      // Brokers close idle connections.
      if (reused && (failure instanceof EOFException || failure instanceof SocketException)) {
        return ask(broker, request, deadline, reader);
      }
      throw failure;
    }
  }

  /** Reads the answer to what was sent. It may be called again if none began to arrive in time. */
  <T> T receive(Address broker, Deadline deadline, Reader<T> reader) throws IOException {
    Response response = new Response(Objects.requireNonNull(sockets.get(broker)), deadline);
    T answer = reader.read(response);
    response.skipRest();
    return answer;
  }

  /**
   * Tries the brokers in turn, those that are connected first. A hanging one gets only its share of
   * the time.
   */
  <T> T askAny(List<Address> brokers, Deadline deadline, Attempt<T> attempt) throws IOException {
    List<Address> order = new ArrayList<>(brokers);
    order.sort(Comparator.comparing(broker -> !sockets.containsKey(broker)));
    IOException last = new LookupException("the job's settings name no broker");
    for (int i = 0; i < order.size(); i++) {
      try {
        return attempt.at(order.get(i), deadline.share(Math.min(3, order.size() - i)));
      } catch (IOException failure) {
        last = failure;
      }
    }
    throw last;
  }

  void hangUp(Address broker) {
    Socket socket = sockets.remove(broker);
    if (socket != null) {
      Quietly.run(socket::close);
    }
  }

  void close() {
    new ArrayList<>(sockets.keySet()).forEach(this::hangUp);
  }

  void send(Address broker, Request request, Deadline deadline) throws IOException {
    Socket socket = sockets.get(broker);
    if (socket == null) {
      // Kafka's clients ignore the JVM's SOCKS proxy too.
      socket = new Socket(Proxy.NO_PROXY);
      sockets.put(broker, socket);
      connectionsMade++;
      socket.setTcpNoDelay(true);
      socket.connect(new InetSocketAddress(broker.host(), broker.port()), deadline.millisLeft());
    }
    Socket open = socket;
    // A write has no time-out, and blocks once a frozen broker's buffers are full.
    Watchdog watchdog = new Watchdog(deadline.millisLeft(), open::close);
    try {
      socket.getOutputStream().write(request.framed());
    } finally {
      watchdog.cancel();
    }
  }

  interface Reader<T> {
    T read(Response response) throws IOException;
  }

  interface Attempt<T> {
    T at(Address broker, Deadline deadline) throws IOException;
  }
}
