package dev.rollcall.kafka;

import dev.rollcall.boot.settings.Settings;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a job connects to Kafka. Making one does no I/O. */
public final class JobClient {
  private final @Nullable KafkaClasses classes;
  private final ClientSettings connection;

  private JobClient(@Nullable KafkaClasses classes, Map<String, ?> settings) {
    this.classes = classes;
    this.connection = new ClientSettings(settings, classes == null);
  }

  /**
   * One of the Scala consumers of Kafka 0.8. They have no login and one protocol version, which
   * {@link PlainClient} speaks without the metrics and threads that their classes would leave
   * behind.
   */
  public static JobClient scala(Map<String, ?> settings) {
    return new JobClient(null, settings);
  }

  /** A {@code KafkaConsumer} of any version from 0.9, relocated or not, or a subclass of one. */
  public static JobClient consumer(Class<?> kafkaConsumerClass, Map<String, ?> settings) {
    return new JobClient(KafkaClasses.around(kafkaConsumerClass), settings);
  }

  /** The sorted broker list, or else the ZooKeeper string. */
  public String clusterName() {
    return connection.clusterName();
  }

  /** Equal for clients that can share a connection. Its text holds no secret. */
  public Object sharingKey() {
    return Arrays.asList(classes, connection);
  }

  /** Whether the client is older than 0.10.1, and so never gets more than its fetch size. */
  public boolean isOld() {
    return classes == null || !classes.consumerHas("beginningOffsets");
  }

  /** A connection that opens on its first use. */
  public Cluster connect(Settings settings) {
    return new ClientCluster(classes, connection, settings);
  }
}
