package dev.rollcall.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/**
 * What a plaintext cluster can do. A broker older than 0.10 logs an error for the request, so it is
 * asked once. Until then, the oldest is assumed.
 */
@RequiredArgsConstructor
final class BrokerVersions {
  /** Kafka 0.9 neither answers the question nor hangs up. */
  private static final long SILENCE_MILLIS = 1_000;

  private final Wire wire;
  private final Map<Integer, Integer> oldest = new HashMap<>();
  private final Map<Integer, Integer> newest = new HashMap<>();
  private boolean known;

  void learn(Client client, Deadline deadline) throws IOException {
    if (!known) {
      learn(client.seeds(), deadline);
    }
  }

  void learn(List<Address> brokers, Deadline deadline) throws IOException {
    if (!known) {
      known = wire.askAny(brokers, deadline, this::probe);
    }
  }

  boolean predatesJavaClients() {
    return newest.isEmpty();
  }

  /** Fetch version 3 came with 0.10.1, and returns a first record of any size. */
  boolean isOld() {
    return known && newest.getOrDefault(Request.FETCH, 0) < 3;
  }

  boolean describesConfigs() {
    return newest.containsKey(Request.DESCRIBE_CONFIGS);
  }

  boolean servesOldFetches() {
    return oldest.getOrDefault(Request.FETCH, 0) <= 2;
  }

  boolean speaks(int api, int version) {
    return oldest.getOrDefault(api, 0) <= version && version <= newest.getOrDefault(api, 0);
  }

  private boolean probe(Address broker, Deadline deadline) throws IOException {
    // On a new connection, so that a hang-up is the broker's answer and not that of an idle one.
    wire.hangUp(broker);
    Wire second = new Wire();
    try {
      wire.send(broker, new Request(Request.API_VERSIONS, 0), deadline);
      if (!answers(broker)) {
        // It is old, and not down or stalled, only if it answers a later request and still not
        // this.
        Request nothing = new Request(Request.LIST_OFFSETS, 0).int32(Request.CONSUMER).int32(0);
        try {
          second.ask(broker, nothing, deadline, response -> true);
          answers(broker);
        } catch (IOException failure) {
          // Kafka 4 hangs up on that request.
          if (deadline.hasPassed() || !answers(broker)) {
            throw failure;
          }
        }
      }
      return true;
    } finally {
      second.close();
      wire.hangUp(broker);
    }
  }

  private boolean answers(Address broker) {
    try {
      return wire.receive(broker, new Deadline(SILENCE_MILLIS), this::read);
    } catch (IOException silenceOrHangUp) {
      return false;
    }
  }

  private boolean read(Response response) throws IOException {
    response.skip(Short.BYTES);
    for (int apis = response.int32(); apis > 0; apis--) {
      int api = response.int16();
      oldest.put(api, response.int16());
      newest.put(api, response.int16());
    }
    return true;
  }
}
