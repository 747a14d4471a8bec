package dev.rollcall.kafka;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import lombok.RequiredArgsConstructor;

/**
 * Asks plaintext brokers for their settings, for a job that has no admin client. The bundled one
 * would load a thousand classes while the job's first batch waits.
 */
@RequiredArgsConstructor
final class PlainConfigs implements ConfigSource {
  private static final int TOPIC = 2;
  private static final int BROKER = 4;
  private static final int ALL_SETTINGS = -1;

  private final Wire wire;
  private final Client client;
  private final BrokerVersions versions;

  @Override
  public Answer topicConfigs(Set<String> topics, Deadline deadline) throws IOException {
    return wire.askAny(
        client.seeds(), deadline, (broker, share) -> ask(broker, TOPIC, topics, share));
  }

  @Override
  public Map<String, String> brokerConfig(Deadline deadline) throws IOException {
    MetadataQuery query = new MetadataQuery(MetadataQuery.NEVER_CREATES, Collections.emptySet());
    Map<Integer, Address> brokers =
        wire.askAny(
            client.seeds(),
            deadline,
            (seed, share) -> wire.ask(seed, query.request(), share, query::readBrokers));
    // A broker describes only itself.
    Map.Entry<Integer, Address> broker =
        brokers.entrySet().stream()
            .findFirst()
            .orElseThrow(() -> new LookupException("the cluster lists no broker"));
    String id = broker.getKey().toString();
    return ask(broker.getValue(), BROKER, Collections.singleton(id), deadline)
        .configs
        .getOrDefault(id, Collections.emptyMap());
  }

  @Override
  public Object connections() {
    return wire.connectionsMade();
  }

  private Answer ask(Address broker, int type, Set<String> names, Deadline deadline)
      throws IOException {
    // Kafka 4 has dropped version 0. Version 1 differs by synonyms, which are not asked for.
    int version = versions.speaks(Request.DESCRIBE_CONFIGS, 0) ? 0 : 1;
    Request request = new Request(Request.DESCRIBE_CONFIGS, version).int32(names.size());
    names.forEach(name -> request.int8(type).string(name).int32(ALL_SETTINGS));
    return wire.ask(
        broker,
        version == 0 ? request : request.int8(0),
        deadline,
        response -> read(response, version));
  }

  private static Answer read(Response response, int version) throws IOException {
    Answer answer = new Answer();
    response.int32(); // throttle time
    for (int resources = response.int32(); resources > 0; resources--) {
      int error = response.int16();
      response.string(); // the error's text
      response.int8(); // the resource's type
      String name = response.string();
      Map<String, String> config = readConfig(response, version);
      if (error == 0) {
        answer.configs.put(name, config);
      } else if (error == MetadataQuery.NOT_AUTHORIZED) {
        answer.denied.add(name);
      } else if (!MetadataQuery.isMissingTopic(error)) {
        throw PlainClient.refusal(error, "the settings of " + name);
      }
    }
    return answer;
  }

  private static Map<String, String> readConfig(Response response, int version) throws IOException {
    Map<String, String> config = new HashMap<>();
    for (int entries = response.int32(); entries > 0; entries--) {
      String name = response.string();
      String value = response.string();
      response.skip(3); // whether it is read-only, a default and a secret
      response.skip(version == 0 ? 0 : Integer.BYTES); // no synonyms
      if (!value.isEmpty() && Configs.isOfInterest(name)) {
        config.put(name, value);
      }
    }
    return config;
  }
}
