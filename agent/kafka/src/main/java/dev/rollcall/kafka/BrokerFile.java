package dev.rollcall.kafka;

import dev.rollcall.support.files.PropertiesFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The limits in a broker's {@code server.properties}, with Kafka's defaults for those it omits. */
final class BrokerFile {
  private static final String LIMIT_BEFORE_2_5 = "1000012";
  private static final String LIMIT_SINCE_2_5 = "1048588";
  private static final Pattern BROKER_PROPERTY =
      Pattern.compile(
          "(broker|node)\\.id|log\\.dirs?|listeners|process\\.roles|message\\.max\\.bytes"
              + "|socket\\.request\\.max\\.bytes|replica\\.fetch\\.max\\.bytes|num\\.partitions");

  private BrokerFile() {}

  static Map<String, String> read(String path, boolean oldBroker) throws IOException {
    Map<String, String> given = PropertiesFile.read(path);
    // Defaults would make any other file look like that of a broker with stock limits.
    if (given.keySet().stream().noneMatch(name -> BROKER_PROPERTY.matcher(name).matches())) {
      throw new IOException(path + " holds no broker's settings");
    }
    Map<String, String> config = new HashMap<>();
    config.put(Configs.BROKER_LIMIT, oldBroker ? LIMIT_BEFORE_2_5 : LIMIT_SINCE_2_5);
    config.put(Configs.REQUEST_SIZE, "104857600");
    config.put(Configs.REPLICA_FETCH_SIZE, "1048576");
    for (String name : new ArrayList<>(config.keySet())) {
      if (given.containsKey(name)) {
        config.put(name, given.get(name));
      }
      if (Configs.size(config, name) == 0) {
        throw new IOException(
            name + " in " + path + " is \"" + given.get(name) + "\", not a number of bytes");
      }
    }
    // It has no default here, since the file does not tell whether the broker knows it.
    config.put(Configs.RESPONSE_SIZE, given.getOrDefault(Configs.RESPONSE_SIZE, ""));
    config.put(Configs.BROKER_CLEANUP, given.getOrDefault(Configs.BROKER_CLEANUP, "delete"));
    config.put(Configs.BROKER_RETENTION_MILLIS, retentionMillis(given));
    config.put(
        Configs.BROKER_RETENTION_BYTES, given.getOrDefault(Configs.BROKER_RETENTION_BYTES, "-1"));
    return config;
  }

  /** The finest unit that is given wins. The result is empty if that is no number. */
  private static String retentionMillis(Map<String, String> given) {
    String millis = given.get(Configs.BROKER_RETENTION_MILLIS);
    if (millis != null) {
      return millis;
    }
    String minutes = given.get("log.retention.minutes");
    String count = minutes == null ? given.getOrDefault("log.retention.hours", "168") : minutes;
    TimeUnit unit = minutes == null ? TimeUnit.HOURS : TimeUnit.MINUTES;
    return count.trim().matches("[+-]?\\d{1,10}")
        ? Long.toString(unit.toMillis(Long.parseLong(count.trim())))
        : "";
  }
}
