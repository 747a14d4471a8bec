package dev.rollcall.kafka;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Kafka keeps in its ZooKeeper: the brokers' addresses, the topics and their overrides. */
final class KafkaZooKeeper {
  private final @Nullable String jobAddress;
  private @Nullable String address;
  private long timeoutMillis;
  private @Nullable ZooKeepers servers;

  KafkaZooKeeper(@Nullable String jobAddress, Settings settings) {
    this.jobAddress = jobAddress;
    follow(settings);
  }

  /** Settings change when the agent is attached again. */
  void follow(Settings settings) {
    String wanted = settings.zookeeper() == null ? jobAddress : settings.zookeeper();
    if (!Objects.equals(wanted, address)) {
      close();
      address = wanted;
    }
    timeoutMillis = settings.timeoutMillis();
  }

  boolean isKnown() {
    return address != null;
  }

  /** The plaintext listeners of the brokers that are up. */
  List<Address> brokers() throws IOException {
    List<Address> brokers = new ArrayList<>();
    List<String> ids = brokerIds();
    for (String id : ids) {
      Map<String, Object> broker = json("/brokers/ids/" + id);
      Object host = broker.get("host");
      Object port = broker.get("port");
      if (host != null && port instanceof Integer && (Integer) port > 0) {
        brokers.add(new Address(host.toString(), (Integer) port));
      }
    }
    if (brokers.isEmpty()) {
      throw problem(ids.isEmpty() ? "lists no running broker" : "lists no plaintext listener");
    }
    return brokers;
  }

  /** Those of the topics that exist. */
  Set<String> existing(Set<String> topics) throws IOException {
    Set<String> existing = new HashSet<>();
    for (String topic : topics) {
      String path = "/brokers/topics/" + topic;
      if (isLegal(topic) && servers().call(client -> client.exists(path, false) != null)) {
        existing.add(topic);
      }
    }
    if (existing.isEmpty()) {
      brokerIds();
    }
    return existing;
  }

  boolean isDeleting(Set<String> topics) throws IOException {
    List<String> marked = servers().children("/admin/delete_topics");
    return marked != null && marked.stream().anyMatch(topics::contains);
  }

  Map<String, String> topicOverrides(String topic) throws IOException {
    return isLegal(topic) ? overrides("/config/topics/" + topic) : Collections.emptyMap();
  }

  /** The cluster's overrides, with the highest limit that one is in force for. */
  Map<String, String> brokerOverrides() throws IOException {
    Map<String, String> shared = overrides("/config/brokers/<default>");
    long sharedLimit = Configs.size(shared, Configs.BROKER_LIMIT);
    long highest = 0;
    List<String> ids = brokerIds();
    List<String> configured = servers().children("/config/brokers");
    for (String id : ids) {
      boolean hasOwn = configured != null && configured.contains(id);
      long own =
          hasOwn ? Configs.size(overrides("/config/brokers/" + id), Configs.BROKER_LIMIT) : 0;
      highest = Math.max(highest, own > 0 ? own : sharedLimit);
    }
    shared.put(Configs.BROKER_LIMIT, String.valueOf(ids.isEmpty() ? sharedLimit : highest));
    return shared;
  }

  void close() {
    if (servers != null) {
      servers.close();
      servers = null;
    }
  }

  /** A wrong chroot would otherwise look like a cluster with no topic and no override. */
  private List<String> brokerIds() throws IOException {
    List<String> ids = servers().children("/brokers/ids");
    if (ids == null) {
      throw problem("holds no Kafka cluster (is the chroot right?)");
    }
    return ids;
  }

  private Map<String, String> overrides(String path) throws IOException {
    Map<String, String> overrides = new HashMap<>();
    Object config = json(path).get("config");
    if (config instanceof Map) {
      ((Map<?, ?>) config)
          .forEach((name, value) -> overrides.put(String.valueOf(name), String.valueOf(value)));
    }
    overrides.keySet().removeIf(name -> !Configs.isOfInterest(name));
    return overrides;
  }

  private Map<String, Object> json(String path) throws IOException {
    byte[] data = servers().read(path);
    try {
      Map<String, Object> parsed = data == null || data.length == 0 ? null : JSON.std.mapFrom(data);
      return parsed == null ? Collections.emptyMap() : parsed;
    } catch (IOException malformed) {
      throw problem("holds no JSON object in " + path);
    }
  }

  private ZooKeepers servers() throws IOException {
    if (servers == null) {
      if (address == null) {
        throw new LookupException("the job's settings name neither a broker nor a ZooKeeper");
      }
      servers = new ZooKeepers(address, timeoutMillis);
    }
    return servers;
  }

  private LookupException problem(String clause) {
    return new LookupException("ZooKeeper at " + address + " " + clause);
  }

  private static boolean isLegal(String topic) {
    return topic.matches("(?!\\.\\.?$)[\\w.-]+");
  }
}
