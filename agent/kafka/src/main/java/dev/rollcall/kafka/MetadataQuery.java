package dev.rollcall.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;

/** Asks a plaintext broker for topics' partitions and leaders. */
@RequiredArgsConstructor
final class MetadataQuery {
  /** The first version in which a request can name a topic without creating it. */
  static final int NEVER_CREATES = 4;

  static final int NOT_AUTHORIZED = 29;

  private static final int UNKNOWN_TOPIC = 3;
  private static final int INVALID_TOPIC = 17;

  private final int version;

  /** In version 0, naming no topic asks for all of them. */
  private final Set<String> named;

  Request request() {
    Request request = new Request(Request.METADATA, version).int32(named.size());
    named.forEach(request::string);
    return version == NEVER_CREATES ? request.int8(0) : request;
  }

  Map<String, TopicMetadata> read(Response response, Predicate<String> wanted) throws IOException {
    Map<Integer, Address> brokers = readBrokers(response);
    Map<String, TopicMetadata> views = new HashMap<>();
    for (int topics = response.int32(); topics > 0; topics--) {
      int error = response.int16();
      String name = response.string();
      response.skip(version == NEVER_CREATES ? 1 : 0);
      TopicMetadata view = readPartitions(response, brokers);
      if (!wanted.test(name) || isMissingTopic(error)) {
        continue;
      }
      if (error == NOT_AUTHORIZED) {
        throw new LookupException("the job lacks the DESCRIBE right on " + name);
      }
      if (error != 0) {
        throw PlainClient.refusal(error, name);
      }
      views.put(name, view);
    }
    if (brokers.isEmpty() && !views.isEmpty()) {
      throw new LookupException("the broker does not know its cluster yet");
    }
    return views;
  }

  static boolean isMissingTopic(int error) {
    return error == UNKNOWN_TOPIC || error == INVALID_TOPIC;
  }

  Map<Integer, Address> readBrokers(Response response) throws IOException {
    boolean newer = version == NEVER_CREATES;
    response.skip(newer ? Integer.BYTES : 0); // throttle time
    Map<Integer, Address> brokers = new HashMap<>();
    for (int count = response.int32(); count > 0; count--) {
      brokers.put(response.int32(), new Address(response.string(), response.int32()));
      if (newer) {
        response.string(); // rack
      }
    }
    if (newer) {
      response.string(); // cluster id
      response.int32(); // controller
    }
    return brokers;
  }

  private static TopicMetadata readPartitions(Response response, Map<Integer, Address> brokers)
      throws IOException {
    TopicMetadata view = new TopicMetadata(null);
    for (int partitions = response.int32(); partitions > 0; partitions--) {
      response.int16(); // An error here may only mean that a follower is down.
      int number = response.int32();
      Address leader = brokers.get(response.int32());
      int replicas = response.int32();
      response.skip((long) Integer.BYTES * replicas);
      response.skip((long) Integer.BYTES * response.int32()); // in-sync replicas
      view.add(number, leader, replicas);
    }
    return view;
  }
}
