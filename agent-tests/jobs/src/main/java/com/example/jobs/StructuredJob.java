package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Structured Streaming query on the partitions in {@code assign}, which is Spark's JSON. */
public final class StructuredJob {
  private StructuredJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    VoidFunction2<Dataset<Row>, Long> print = (batch, id) -> print(batch.collectAsList());
    SparkSession.builder()
        .getOrCreate()
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", arguments.get("kafka.bootstrap.servers", ""))
        .option("assign", arguments.get("assign", ""))
        .option("startingOffsets", "earliest")
        .load()
        .selectExpr("CAST(key AS STRING)", "value")
        .writeStream()
        .option("checkpointLocation", arguments.get("checkpoint", ""))
        .foreachBatch(print)
        .start()
        .awaitTermination();
  }

  private static void print(List<Row> rows) {
    rows.forEach(row -> System.out.println(SparkJobs.line(row.getString(0), (byte[]) row.get(1))));
    System.out.println("Batch of " + rows.size() + " records done");
  }
}
