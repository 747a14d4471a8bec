package dev.rollcall.cluster;

import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The command line's connection, which has no job's client to go by. */
public final class OperatorCluster {
  private OperatorCluster() {}

  /** Connects with the bundled client, or as a Scala consumer where that client cannot be used. */
  public static Cluster open(Map<String, String> kafka, Settings settings) throws IOException {
    Map<String, String> given = new HashMap<>(kafka);
    given.put("offsets.storage", "kafka");
    ClientSettings connection = new ClientSettings(given, false);
    if (!connection.isSecured()) {
      ClientCluster plain = new ClientCluster(null, connection, settings);
      boolean keep = false;
      try {
        keep = plain.predatesJavaClients() || connection.brokers().isEmpty();
        if (keep) {
          return plain;
        }
      } finally {
        if (!keep) {
          plain.close();
        }
      }
    }
    return new ClientCluster(KafkaClasses.bundled(), connection, settings);
  }
}
