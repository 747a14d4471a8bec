package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;

/**
 * Structured Streaming queries. The job outlives one that fails.
 *
 * <ul>
 *   <li>{@code queries}: their names. An option is then given as {@code name.subscribe=orders}.
 *       Without it there is one query, whose options have no prefix
 *   <li>{@code hangOn}: the batch with this record prints nothing and never ends. From Spark 2.4
 * </ul>
 */
public final class StructuredJob {
  private static final List<String> OPTIONS =
      Arrays.asList(
          "assign",
          "subscribe",
          "subscribePattern",
          "startingOffsets",
          "failOnDataLoss",
          "startingTimestamp",
          "kafka.isolation.level");

  private StructuredJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.streaming.checkpointLocation", arguments.get("checkpoint", ""))
            .getOrCreate();
    if (arguments.list("queries").isEmpty()) {
      start(spark, arguments, "");
    }
    for (String query : arguments.list("queries")) {
      start(spark, arguments, query + ".");
    }
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void start(SparkSession spark, Arguments arguments, String prefix) {
    DataStreamReader source =
        spark
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", arguments.get("kafka.bootstrap.servers", ""))
            .option("kafka.metadata.max.age.ms", 500)
            // Spark 2.1 gives up on a fetch after half a second.
            .option("kafkaConsumer.pollTimeoutMs", 60_000)
            .option("startingOffsets", "earliest");
    for (String option : OPTIONS) {
      String value = arguments.get(prefix + option, "");
      source = value.isEmpty() ? source : source.option(option, value);
    }
    DataStreamWriter<Row> sink =
        source
            .load()
            .selectExpr("CAST(key AS STRING)", "value")
            .writeStream()
            .queryName(prefix + "query");
    String hangOn = arguments.get("hangOn", "");
    VoidFunction2<Dataset<Row>, Long> print = (batch, id) -> print(batch.collectAsList(), hangOn);
    boolean hasBatchSink = spark.version().compareTo("2.4") > 0;
    (hasBatchSink ? sink.foreachBatch(print) : sink.foreach(new RowPrinter())).start();
  }

  private static void print(List<Row> rows, String hangOn) throws InterruptedException {
    if (rows.stream().anyMatch(row -> row.getString(0).equals(hangOn))) {
      System.out.println("Hanging on " + hangOn);
      Thread.sleep(Long.MAX_VALUE);
    }
    rows.forEach(StructuredJob::print);
    Output.batchDone(rows.size());
  }

  private static void print(Row row) {
    Output.processed(row.getString(0), (byte[]) row.get(1));
  }

  private static final class RowPrinter extends ForeachWriter<Row> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean open(long partition, long batch) {
      return true;
    }

    @Override
    public void process(Row row) {
      print(row);
    }

    @Override
    public void close(Throwable failure) {}
  }
}
