package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/** Offsets in an embedded H2 database, which can be opened only while the job is down. */
public record SqlStore(Path file) implements OffsetStore {
  @Override
  public String location() {
    // Open for the job's whole life, and each commit survives a kill.
    return "jdbc:h2:" + file + ";DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0";
  }

  @Override
  public void put(Topic topic, int partition, long offset) {
    Unchecked.run(
        () -> {
          try (Connection database = open();
              Statement sql = database.createStatement()) {
            sql.execute(
                "MERGE INTO offsets VALUES ('%s', %d, %d)".formatted(topic, partition, offset));
          }
        });
  }

  @Override
  public Map<Integer, Long> offsets(Topic topic) {
    return unchecked(
        () -> {
          Map<Integer, Long> offsets = new TreeMap<>();
          try (Connection database = open();
              Statement sql = database.createStatement();
              ResultSet rows =
                  sql.executeQuery(
                      "SELECT part, next_offset FROM offsets WHERE topic = '" + topic + "'")) {
            while (rows.next()) {
              offsets.put(rows.getInt(1), rows.getLong(2));
            }
          }
          return offsets;
        });
  }

  private Connection open() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:h2:"
            + file
            // The job's own delay is stored in the file, and would keep it locked here.
            + ";DB_CLOSE_DELAY=0;INIT=CREATE TABLE IF NOT EXISTS offsets"
            + " (topic VARCHAR, part INT, next_offset BIGINT, PRIMARY KEY (topic, part))");
  }
}
