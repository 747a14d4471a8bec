package com.example.assign;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.streaming.kafka010.OffsetRange;

/** Offsets in an H2 table, one row per partition. */
final class SqlOffsets implements Serializable {
  private static final long serialVersionUID = 1;

  private final String url;

  SqlOffsets(String url) {
    this.url = url;
  }

  Map<TopicPartition, Long> load(List<String> topics) throws SQLException, ClassNotFoundException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    try (Connection database = connect();
        PreparedStatement create =
            database.prepareStatement(
                "CREATE TABLE IF NOT EXISTS offsets"
                    + " (topic VARCHAR, part INT, next_offset BIGINT, PRIMARY KEY (topic, part))")) {
      create.execute();
      try (PreparedStatement select =
              database.prepareStatement("SELECT topic, part, next_offset FROM offsets");
          ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          offsets.put(new TopicPartition(rows.getString(1), rows.getInt(2)), rows.getLong(3));
        }
      }
    }
    offsets.keySet().removeIf(partition -> !topics.contains(partition.topic()));
    return offsets;
  }

  void save(OffsetRange[] ranges) throws SQLException, ClassNotFoundException {
    try (Connection database = connect();
        PreparedStatement merge =
            database.prepareStatement("MERGE INTO offsets VALUES (?, ?, ?)")) {
      database.setAutoCommit(false);
      for (OffsetRange range : ranges) {
        merge.setString(1, range.topic());
        merge.setInt(2, range.partition());
        merge.setLong(3, range.untilOffset());
        merge.executeUpdate();
      }
      database.commit();
    }
  }

  private Connection connect() throws SQLException, ClassNotFoundException {
    // DriverManager does not find a driver that came with --jars.
    Class.forName("org.h2.Driver");
    return DriverManager.getConnection(url);
  }
}
