package dev.rollcall.readers.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.TakenOver;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Eventually;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.sinks.BackgroundSinks;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The runtime on real threads, with a cluster and a ledger that can be held up. */
class ReadersTest implements FindingSink {
  private static final long LONG_MILLIS = 30_000;

  private final Threads threads = new SystemThreads();
  private final List<Code> found = new CopyOnWriteArrayList<>();
  private final List<Code> resolved = new CopyOnWriteArrayList<>();
  private final Set<Thread> agentThreads = ConcurrentHashMap.newKeySet();
  private final Gate answers = new Gate();
  private final Gate logs = new Gate();
  private final Gate writes = new Gate();
  private final CountDownLatch disconnected = new CountDownLatch(1);
  private volatile int partitionCount = 4;
  private volatile boolean written;
  private volatile Runnable afterEachStep = () -> {};
  private Readers readers;

  @Test
  void anAnswerAfterTheCloseWithdrawsNoFinding() throws InterruptedException {
    ReaderHandle handle = startOnTwoPartitions();
    answers.shut = true;
    handle.tell(new CheckAgain());
    await(() -> answers.reached);
    handle.close();
    handle.flush(new Timer());

    partitionCount = 2;
    readers.checkAgain(null);
    handle.flush(new Timer());
    answers.open();
    // The worker disconnects only after it has handed its answer over.
    assertThat(disconnected.await(LONG_MILLIS, TimeUnit.MILLISECONDS)).isTrue();
    handle.tell(new CheckAgain());
    handle.flush(new Timer());

    assertThat(found).containsExactly(Code.PARTITIONS_UNREAD);
    assertThat(resolved).isEmpty();
  }

  @Test
  void closeWaitsForTheLedgersLastWrite() {
    writes.shut = true;
    ReaderHandle handle = startOnTwoPartitions();
    handle.close();
    await(() -> writes.reached);
    CompletableFuture<Boolean> writtenAfterwards = new CompletableFuture<>();
    Thread job =
        new Thread(
            () -> {
              handle.flush(new Timer());
              writtenAfterwards.complete(written);
            });
    job.start();
    while (job.isAlive() && job.getState() != Thread.State.TIMED_WAITING) {
      Thread.yield();
    }
    writes.open();

    assertThat(writtenAfterwards.join()).isTrue();
  }

  @Test
  void anInterruptOfTheAgentsThreadsEndsNothing() {
    ReaderHandle handle = startOnTwoPartitions();
    assertThat(agentThreads)
        .extracting(Thread::getName)
        .contains("rollcall-sinks", "rollcall-cluster", "rollcall-ledger");
    agentThreads.forEach(Thread::interrupt);
    threads.onCore(0, () -> Thread.currentThread().interrupt());

    partitionCount = 6;
    handle.tell(new CheckAgain());
    assertThat(handle.await(new Timer()).findings.get(0).numbers()).containsEntry("unread", 4L);
    handle.close();
    handle.flush(new Timer());
    assertThat(written).isTrue();
  }

  @Test
  void anInterruptedJobStillWaitsAndKeepsItsInterrupt() {
    ReaderHandle handle = startOnTwoPartitions();
    Thread.currentThread().interrupt();
    handle.close();
    handle.flush(new Timer());

    assertThat(Thread.interrupted()).isTrue();
    assertThat(written).isTrue();
  }

  @Test
  void aBlockedLoggerHoldsUpNoCheckAndLosesNoFinding() {
    ReaderHandle handle = startOnTwoPartitions();
    logs.shut = true;
    partitionCount = 5;
    handle.tell(new CheckAgain());
    await(() -> logs.reached);

    partitionCount = 6;
    handle.tell(new CheckAgain());

    await(() -> handle.worst().numbers().get("unread") == 4);
    assertThat(found).hasSize(1);
    logs.open();
    Eventually.holds(() -> assertThat(found).hasSize(3));
  }

  @Test
  void aReaderThatFailsLosesItsPlanAndNoOtherDoes() {
    startOnTwoPartitions();
    ReaderHandle other = start("clicks");
    ReaderHandle failing = start("views");
    // A later answer has the reader decide anew, so the plans are noted after each step.
    List<List<Boolean>> plans = new CopyOnWriteArrayList<>();
    afterEachStep = () -> plans.add(List.of(failing.hasPlan(), other.hasPlan()));

    // The core refuses a hand-over of a partition that was never added.
    failing.tell(new TakenOver(List.of(new Partition("views", 9)), Map.of()));

    Eventually.holds(() -> assertThat(found).contains(Code.CHECK_FAILED));
    Eventually.holds(() -> assertThat(plans).contains(List.of(false, true)));
    assertThat(plans).allMatch(both -> both.get(1));
  }

  @Override
  public void found(Origin origin, Finding finding) {
    logs.pass();
    found.add(finding.code());
  }

  @Override
  public void resolved(Origin origin, Finding finding) {
    resolved.add(finding.code());
  }

  private ReaderHandle startOnTwoPartitions() {
    Settings settings =
        new Settings(Map.of("ledger", "/ledger", "timeout", "30s", "topics", "clicks,views"));
    FindingSinks sinks = new BackgroundSinks();
    sinks.add(this);
    readers =
        new Readers(
            () -> settings, sinks, new WatchedThreads(), (place, timer) -> new FakeLedger());
    ReaderHandle handle = start("orders");
    assertThat(found).containsExactly(Code.PARTITIONS_UNREAD);
    return handle;
  }

  private ReaderHandle start(String topic) {
    KafkaSettings kafka = new KafkaSettings(Map.of());
    ReaderHandle handle =
        readers.open(
            new ReaderSpec(ReaderType.PLAIN_ASSIGN, "kafka", "kafka", "job", kafka),
            kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, false, 0, null),
            any -> new FakeCluster(),
            () -> false);
    Map<Partition, Long> offsets = Partitions.of(topic, Map.of(0, 10L, 1, 10L));
    handle.tell(new Assigned(offsets.keySet(), Map.of()));
    handle.tell(new Opened(offsets));
    handle.begin(new Origin("job", "consumer-1", null));
    handle.await(new Timer());
    return handle;
  }

  private void await(BooleanSupplier condition) {
    assertThat(threads.await(condition, LONG_MILLIS)).isTrue();
  }

  /** Holds a worker while it is shut. */
  private final class Gate {
    volatile boolean shut;
    volatile boolean reached;

    void pass() {
      agentThreads.add(Thread.currentThread());
      reached = shut;
      threads.signal();
      await(() -> !shut);
    }

    void open() {
      shut = false;
      threads.signal();
    }
  }

  private final class FakeCluster implements Cluster {
    @Override
    public Map<String, TopicLayout> topics(Set<String> names) {
      answers.pass();
      return names.stream()
          .collect(Collectors.toMap(name -> name, name -> new TopicLayout(partitionCount, null)));
    }

    @Override
    public Set<String> topicNames() {
      return Set.of("orders");
    }

    @Override
    public Map<Partition, Bounds> bounds(Set<Partition> partitions) {
      return partitions.stream().collect(Collectors.toMap(p -> p, p -> new Bounds(0, 100)));
    }

    @Override
    public Map<Partition, Long> commits(String group, Set<Partition> partitions) {
      return Map.of();
    }

    @Override
    public Map<String, TopicLimits> limits(Set<String> topics, Settings settings) {
      return topics.stream()
          .collect(Collectors.toMap(name -> name, name -> new TopicLimits(1_000_012, false)));
    }

    @Override
    public List<LargeRecord> largeRecords(Map<Partition, Long> from, long size, long millis) {
      return List.of();
    }

    @Override
    public void close() {
      disconnected.countDown();
    }
  }

  private final class FakeLedger implements Ledger {
    @Override
    public LedgerEntry read(LedgerKey key) {
      agentThreads.add(Thread.currentThread());
      return null;
    }

    @Override
    public void write(LedgerKey key, LedgerEntry entry) {
      writes.pass();
      written = true;
    }

    @Override
    public String placeOf(LedgerKey key) {
      return "the ledger";
    }

    @Override
    public void close() {}
  }

  private final class WatchedThreads implements Threads {
    @Override
    public Runnable onCore(long delayMillis, Runnable task) {
      return threads.onCore(
          delayMillis,
          () -> {
            task.run();
            afterEachStep.run();
          });
    }

    @Override
    public long now() {
      return threads.now();
    }

    @Override
    public double chance() {
      return threads.chance();
    }

    @Override
    public Executor worker(String name) {
      return threads.worker(name);
    }

    @Override
    public boolean await(BooleanSupplier condition, long millis) {
      return threads.await(condition, millis);
    }

    @Override
    public void signal() {
      threads.signal();
    }
  }
}
