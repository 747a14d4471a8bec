package com.example.jobs;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.streaming.kafka010.OffsetRange;

/** The table in which the Spark test jobs keep their offsets. */
final class OffsetTable {
  private OffsetTable() {}

  static Map<TopicPartition, Long> load(Connection database) throws SQLException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    try (Statement sql = database.createStatement();
        ResultSet rows = sql.executeQuery("SELECT topic, part, next_offset FROM offsets")) {
      while (rows.next()) {
        offsets.put(new TopicPartition(rows.getString(1), rows.getInt(2)), rows.getLong(3));
      }
    }
    return offsets;
  }

  /** A partition that has no row gets none. */
  static void update(Connection database, OffsetRange[] ranges) throws SQLException {
    String sql = "UPDATE offsets SET next_offset = ? WHERE topic = ? AND part = ?";
    try (PreparedStatement write = database.prepareStatement(sql)) {
      for (OffsetRange range : ranges) {
        write.setLong(1, range.untilOffset());
        write.setString(2, range.topic());
        write.setInt(3, range.partition());
        write.executeUpdate();
      }
    }
  }
}
