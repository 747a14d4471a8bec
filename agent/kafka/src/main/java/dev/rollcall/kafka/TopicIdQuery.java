package dev.rollcall.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Asks a plaintext broker for topics' ids, which clients before 2.8 cannot. Only an id tells a
 * topic that was re-created and refilled from the old one.
 */
final class TopicIdQuery {
  /** The first version of the metadata request that has them. Its lengths are variable. */
  static final int VERSION = 10;

  private static final int ID_BYTES = 16;
  private static final int NO_TAGS = 0;

  private TopicIdQuery() {}

  static Request request(Set<String> topics) {
    Request request =
        new Request(Request.METADATA, VERSION).int8(NO_TAGS).compactLength(topics.size());
    topics.forEach(name -> request.int64(0).int64(0).compactString(name).int8(NO_TAGS));
    // It creates no topic, and asks for no rights.
    return request.int8(0).int8(0).int8(0).int8(NO_TAGS);
  }

  /** In the form that Kafka prints. A topic without an id is left out. */
  static Map<String, String> read(Response response) throws IOException {
    response.skipTags();
    response.int32(); // throttle time
    for (int brokers = response.compactLength(); brokers > 0; brokers--) {
      response.int32(); // id
      response.compactString(); // host
      response.int32(); // port
      response.compactString(); // rack
      response.skipTags();
    }
    response.compactString(); // cluster id
    response.int32(); // controller
    Map<String, String> ids = new HashMap<>();
    for (int topics = response.compactLength(); topics > 0; topics--) {
      response.int16(); // error
      String name = response.compactString();
      byte[] id =
          ByteBuffer.allocate(ID_BYTES).putLong(response.int64()).putLong(response.int64()).array();
      if (!Arrays.equals(id, new byte[ID_BYTES])) {
        ids.put(name, Base64.getUrlEncoder().withoutPadding().encodeToString(id));
      }
      response.int8(); // whether it is internal
      skipPartitions(response);
      response.int32(); // rights
      response.skipTags();
    }
    return ids;
  }

  private static void skipPartitions(Response response) throws IOException {
    for (int partitions = response.compactLength(); partitions > 0; partitions--) {
      response.skip(Short.BYTES + 3L * Integer.BYTES); // error, number, leader and its epoch
      for (int list = 0; list < 3; list++) {
        response.skip(
            (long) Integer.BYTES * response.compactLength()); // all, in-sync and offline replicas
      }
      response.skipTags();
    }
  }
}
