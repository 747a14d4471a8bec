package dev.rollcall.readers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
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
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.store.ledger.Ledgers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An {@code OutOfMemoryError} at each place where the runtime passes work on, on real threads. */
class FullHeapTest {
  private static final long LONG_MILLIS = 30_000;

  /** More than the first check has. Regular checks bring the rest. */
  private static final int PLACES = 60;

  @TempDir Path folder;

  @Test
  void checksGoOnAfterAnErrorAtAnyPlace() {
    List<Run> runs = new ArrayList<>();
    for (int place = 1; place <= PLACES; place++) {
      runs.add(new Run(place));
    }

    for (Run run : runs) {
      run.await("the error", () -> run.untilError.get() <= 0 && run.reported);
      run.await("the first verdict", () -> run.unread == 2);
      run.partitionCount = 6;
    }

    for (Run run : runs) {
      run.await("the grown topic", () -> run.unread == 4);
      run.await("a valid plan", () -> run.handle.plan() != null);
      run.await("the ledger's writes", () -> Path.of(run.settings.ledger()).toFile().exists());
      run.handle.close();
    }
    for (Run run : runs) {
      run.await("every connection's end", () -> run.connections.get() == 0);
      run.handle.flush(new Timer());
    }
  }

  @Test
  void anEventThatTheJobCouldNotPostVoidsNoPlanForEver() {
    Run run = new Run(Integer.MAX_VALUE);
    run.await("the first verdict", () -> run.unread == 2);

    run.failsTheJob = true;
    assertThatThrownBy(() -> run.handle.tell(new CheckAgain()))
        .isInstanceOf(OutOfMemoryError.class);
    run.failsTheJob = false;

    run.await("a valid plan", () -> run.handle.plan() != null);
    run.handle.close();
    run.handle.flush(new Timer());
  }

  /** One JVM's agent, which fails once, at the place of this number from its first look-up on. */
  private final class Run implements Threads, FindingSink {
    final SystemThreads threads = new SystemThreads();
    final AtomicInteger untilError;
    final AtomicInteger connections = new AtomicInteger();
    final int place;
    final Settings settings;
    final ReaderHandle handle;
    volatile int partitionCount = 4;
    volatile long unread;
    volatile boolean reported;
    volatile boolean asked;
    volatile boolean failsTheJob;

    Run(int place) {
      this.place = place;
      untilError = new AtomicInteger(place);
      settings =
          new Settings(
              Map.of(
                  "ledger", folder.resolve("" + place).toString(), "discovery.interval", "500ms"));
      FindingSinks sinks = new FindingSinks();
      sinks.add(this);
      KafkaSettings kafka = new KafkaSettings(Map.of());
      handle =
          new Readers(() -> settings, sinks, this, Ledgers::open)
              .open(
                  new ReaderSpec(ReaderType.PLAIN_ASSIGN, "kafka", "kafka", "job", kafka),
                  kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, true, 0, null),
                  any -> new FailingCluster(),
                  () -> false);
      Map<Partition, Long> offsets = Partitions.of("orders", Map.of(0, 10L, 1, 10L));
      handle.tell(new Assigned(offsets.keySet(), Map.of()), new Opened(offsets));
      handle.begin(new Origin("job", "consumer-1", null));
    }

    void await(String what, BooleanSupplier condition) {
      assertThat(threads.await(condition, LONG_MILLIS)).as("%s, at place %d", what, place).isTrue();
    }

    void mayFail() {
      if (SystemThreads.isOwn() ? asked && untilError.decrementAndGet() == 0 : failsTheJob) {
        throw new OutOfMemoryError("at place " + place);
      }
    }

    @Override
    public void found(Origin origin, Finding finding) {
      mayFail();
      reported |= finding.message().contains("OutOfMemoryError");
      if (finding.code() == Code.PARTITIONS_UNREAD) {
        unread = finding.numbers().get("unread");
      }
    }

    @Override
    public long now() {
      mayFail();
      return threads.now();
    }

    @Override
    public double chance() {
      return 0;
    }

    @Override
    public Runnable onCore(long delayMillis, Runnable task) {
      mayFail();
      return threads.onCore(delayMillis, task);
    }

    @Override
    public Executor worker(String name) {
      Executor worker = threads.worker(name);
      // The ledger's worker counts on its tasks to begin, which their thread sees to.
      Runnable mayLoseTask = name.equals("ledger") ? () -> {} : this::mayFail;
      return task -> {
        mayLoseTask.run();
        worker.execute(
            () -> {
              mayLoseTask.run();
              task.run();
              threads.signal();
            });
      };
    }

    @Override
    public void onFailure(Consumer<Throwable> handler) {
      threads.onFailure(handler);
    }

    @Override
    public boolean await(BooleanSupplier condition, long millis) {
      return threads.await(condition, millis);
    }

    @Override
    public void signal() {
      threads.signal();
    }

    /** Like a half-read socket, it is of no use after an error. */
    private final class FailingCluster implements Cluster {
      private boolean broken;

      FailingCluster() {
        connections.incrementAndGet();
        asked = true;
      }

      @Override
      public Map<String, TopicLayout> topics(Set<String> names) {
        return answer(Map.of("orders", new TopicLayout(broken ? 9 : partitionCount, null)));
      }

      @Override
      public Set<String> topicNames() {
        return answer(Set.of("orders"));
      }

      @Override
      public Map<Partition, Bounds> bounds(Set<Partition> partitions) {
        return answer(
            partitions.stream().collect(Collectors.toMap(p -> p, p -> new Bounds(0, 100))));
      }

      @Override
      public Map<Partition, Long> commits(String group, Set<Partition> partitions) {
        return answer(Map.of());
      }

      @Override
      public Map<String, TopicLimits> limits(Set<String> topics, Settings current) {
        return answer(Map.of("orders", new TopicLimits(5_000_000, false)));
      }

      @Override
      public List<LargeRecord> largeRecords(Map<Partition, Long> from, long size, long millis) {
        return answer(List.of());
      }

      @Override
      public void close() {
        connections.decrementAndGet();
      }

      private <T> T answer(T value) {
        boolean before = broken;
        broken = true;
        mayFail();
        broken = before;
        return value;
      }
    }
  }
}
