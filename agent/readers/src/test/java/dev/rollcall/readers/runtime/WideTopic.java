package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.readers.sinks.Sinks;
import dev.rollcall.readers.spark.streaming.BatchReader;
import dev.rollcall.readers.spark.streaming.Batches;
import dev.rollcall.readers.spark.streaming.StreamControl;
import dev.rollcall.store.ledger.Ledgers;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Takes a stream that holds half of a very wide topic through two runs: checks, plans, ledger and
 * findings file. Only the cluster's answers are made up. The benchmark compiles this for Java 8.
 */
public final class WideTopic implements Cluster, StreamControl, FindingSink {
  private static final String TOPIC = "wide";
  private static final long END = 1_000;
  private static final int WARM_UP_ROUNDS = 1;
  private static final int ROUNDS = 3;

  final List<Finding> findings = new CopyOnWriteArrayList<>();

  private final int count;
  private final Readers readers;
  private final KafkaSettings kafka = new KafkaSettings(Collections.emptyMap());
  private final Map<Partition, Long> positions = new HashMap<>();

  WideTopic(Path folder, int count) {
    this.count = count;
    Map<String, String> given = new HashMap<>();
    given.put("ledger", folder.resolve("ledger").toString());
    given.put("findings", folder.resolve("findings.jsonl").toString());
    given.put("timeout", "1h");
    Settings settings = new Settings(given);
    FindingSinks sinks = new FindingSinks();
    sinks.add(this);
    Sinks.standard(() -> settings).forEach(sinks::add);
    readers = new Readers(() -> settings, sinks, new SystemThreads(), Ledgers::open);
  }

  /** Takes a folder and then partition counts, which it measures in turns. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Paths.get(args[0]));
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (String count : Arrays.asList(args).subList(1, args.length)) {
        WideTopic topic =
            new WideTopic(Files.createTempDirectory(folder, count), Integer.parseInt(count));
        long before = heapInUse();
        long start = System.nanoTime();
        ReaderHandle running = topic.runTwice();
        long nanos = System.nanoTime() - start;
        topic.positions.clear();
        long bytes = heapInUse() - before;
        topic.end(running);
        if (round >= 0) {
          System.out.println("Measured nanos@" + count + " " + nanos);
          System.out.println("Measured bytes@" + count + " " + bytes);
          System.out.println("Measured line@" + count + " " + topic.longestLine());
        }
      }
    }
  }

  /** The second run resumes from the ledger that the first wrote. It is left running. */
  ReaderHandle runTwice() {
    end(run());
    return run();
  }

  void end(ReaderHandle stream) {
    stream.close();
    stream.flush(new Timer());
  }

  int longestLine() {
    return findings.stream().mapToInt(finding -> finding.line().length()).max().orElse(0);
  }

  private ReaderHandle run() {
    positions.clear();
    IntStream.range(0, count / 2).forEach(n -> positions.put(new Partition(TOPIC, n), END));
    ReaderSpec spec = new ReaderSpec(ReaderType.SPARK_ASSIGN, "127.0.0.1:1", this, "job", kafka);
    ReaderHandle stream = readers.open(spec, fetcher(), settings -> this, () -> false);
    BatchReader reader = new BatchReader(readers, stream, this, false, new Timer());
    reader.hold(positions.keySet(), offsets());
    stream.begin(new Origin("job", "stream-0", null));
    reader.beforeCompute();
    if (positions.size() != count) {
      throw new IllegalStateException("The partitions were not added: " + stream.worst());
    }
    reader.beforeClamp().forEach(partition -> reader.limit(partition, 0, END, 1_000));
    Map<Partition, OffsetRange> ranges = new HashMap<>();
    positions.forEach((partition, from) -> ranges.put(partition, new OffsetRange(from, END)));
    positions.replaceAll((partition, offset) -> END);
    Batches batches = new Batches(() -> 0);
    batches.submitted(
        Collections.singletonList(this), true, Collections.singletonList(reader.submitted(ranges)));
    batches.outputEnded(this, true);
    stream.tell(new CheckAgain());
    stream.await(new Timer());
    stream.flush(new Timer());
    return stream;
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Override
  public void found(Origin origin, Finding finding) {
    findings.add(finding);
  }

  @Override
  public KafkaSettings kafka() {
    return kafka;
  }

  @Override
  public int size() {
    return positions.size();
  }

  @Override
  public Map<Partition, Long> offsets() {
    return new HashMap<>(positions);
  }

  @Override
  public Map<Partition, Long> givenOffsets() {
    return offsets();
  }

  @Override
  public void move(Map<Partition, AssignmentChange> moves) {
    moves.forEach((partition, move) -> positions.put(partition, move.start.offset()));
  }

  @Override
  public void beginNextBatchAt(Partition partition, long offset) {
    throw new AssertionError("No replay was asked for.");
  }

  @Override
  public void setForExecutors(String name, long value) {
    throw new IllegalStateException("No raise was asked for.");
  }

  @Override
  public Fetcher fetcher() {
    FetchingJvms workers = new FetchingJvms(FetchingJvms.Kind.SPARK_EXECUTORS, 8L << 30, 100, 4);
    return new Fetcher(Fetcher.Kind.SCALA_DIRECT, Collections.emptyMap(), true, true, 0, workers);
  }

  @Override
  public Map<String, TopicLayout> topics(Set<String> names) {
    return Collections.singletonMap(TOPIC, new TopicLayout(count, null));
  }

  @Override
  public Set<String> topicNames() {
    return Collections.singleton(TOPIC);
  }

  /** Each log has lost its first records, so there is an expiry to report too. */
  @Override
  public Map<Partition, Bounds> bounds(Set<Partition> partitions) {
    return partitions.stream().collect(Collectors.toMap(each -> each, each -> new Bounds(10, END)));
  }

  @Override
  public Map<Partition, Long> commits(String group, Set<Partition> partitions) {
    return Collections.emptyMap();
  }

  @Override
  public Map<String, TopicLimits> limits(Set<String> topics, Settings unused) {
    return Collections.singletonMap(TOPIC, new TopicLimits(1_000_012, false));
  }

  @Override
  public List<LargeRecord> largeRecords(
      Map<Partition, Long> from, long fetchSize, long scanMillis) {
    return Collections.emptyList();
  }

  @Override
  public void close() {}
}
