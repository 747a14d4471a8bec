package com.example.jobs;

import com.example.consumer.Arguments;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;

/** {@link SqlStoreJob}, after it has inserted offset 0 for each unknown partition of its topic. */
public final class SeedingJob {
  private static final String INSERT =
      "INSERT INTO offsets SELECT CAST(?1 AS VARCHAR), CAST(?2 AS INT), 0"
          + " WHERE NOT EXISTS (SELECT 1 FROM offsets WHERE topic = ?1 AND part = ?2)";

  private SeedingJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    Class.forName("org.h2.Driver");
    try (KafkaConsumer<String, byte[]> consumer =
            new KafkaConsumer<>(arguments.consumerSettings());
        Connection database = DriverManager.getConnection(arguments.get("offsets", ""));
        PreparedStatement insert = database.prepareStatement(INSERT)) {
      for (PartitionInfo info : consumer.partitionsFor(arguments.get("topics", ""))) {
        insert.setString(1, info.topic());
        insert.setInt(2, info.partition());
        insert.executeUpdate();
      }
    }
    SqlStoreJob.main(args);
  }
}
