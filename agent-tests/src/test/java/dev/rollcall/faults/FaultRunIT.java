package dev.rollcall.faults;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Seeded rounds of growth, kills, broker restarts and ZooKeeper outages under load. {@code
 * docs/fault-run.md} describes it.
 */
class FaultRunIT extends Scenario {
  private static final int ROUNDS = Integer.getInteger("rounds", 5);
  private static final long SEED = Long.getLong("seed", 1);

  private enum Fault {
    GROWTH,
    KILL,
    BROKER_RESTART,
    ZOOKEEPER_OUTAGE
  }

  /** Dealt in a new order every five rounds, so that a short run has each kind too. */
  private static final List<Fault> DECK =
      List.of(Fault.GROWTH, Fault.GROWTH, Fault.KILL, Fault.BROKER_RESTART, Fault.ZOOKEEPER_OUTAGE);

  private final Random random = new Random(SEED);
  private Broker broker;
  private List<Topic> topics;
  private Load load;
  private List<Subject> jobs;
  private Subject control;

  @Test
  void nothingIsMissingAndEachRepeatHasACause() throws IOException {
    broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    topics = List.of(broker.createTopic("orders", 2), broker.createTopic("clicks", 2));
    LedgerView ledger = new LedgerView(new LedgerPlace.InZooKeeper(broker.zooKeeper(), "/ledger"));
    load = workspace.own(new Load(broker, topics));
    jobs = jobs(ledger);
    jobs.forEach(Subject::awaitBatch);

    long start = System.nanoTime();
    List<Fault> deck = new ArrayList<>(DECK);
    for (int round = 0; round < ROUNDS; round++) {
      if (round % deck.size() == 0) {
        Collections.shuffle(deck, random);
      }
      Fault fault = deck.get(round % deck.size());
      System.out.printf("Round %d of %d: %s%n", round + 1, ROUNDS, fault);
      inflict(fault);
      pause(100, 1200);
      jobs.forEach(Subject::keepRunning);
    }
    load.close();
    boolean allRecorded = awaitRecorded(ledger);
    Predicate<String> inFirstPartitions = key -> load.acknowledged().get(key).partition() < 2;
    List<Subject> guarded = jobs.stream().filter(job -> job != control).toList();
    guarded.forEach(job -> job.finish(key -> true));
    control.finish(inFirstPartitions);

    report(Duration.ofNanos(System.nanoTime() - start));
    assertThat(control.audit().missing())
        .as("missing from " + control)
        .isNotEmpty()
        .noneMatch(inFirstPartitions);
    for (Subject job : guarded) {
      assertThat(job.audit().missing()).as("missing from " + job).isEmpty();
      assertThat(job.audit().unexplained()).as("repeated with no cause by " + job).isEmpty();
    }
    // A ledger that never moved would excuse every repeat.
    assertThat(allRecorded).as("the ledger covers every record at the end").isTrue();
  }

  private boolean awaitRecorded(LedgerView ledger) {
    return Await.within(
        Await.PATIENCE,
        () -> {
          jobs.forEach(Subject::keepRunning);
          return load.acknowledged().values().stream().noneMatch(ledger.unrecorded());
        });
  }

  private List<Subject> jobs(LedgerView ledger) {
    OffsetStore store = workspace.store(SPARK_2_4, broker);
    Job stream =
        workspace
            .job(SPARK_2_4, Program.testJob("SqlStoreJob"), broker)
            .offsets(store)
            .arg("batch", 1000)
            // So that many kills fall between the output and the saving.
            .arg("work", 300)
            .rollcall("ledger", ledger.place().location());
    Job consumer =
        workspace
            .job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker)
            .kafka("group.id", "plain")
            .kafka("fetch.min.bytes", 100_000);
    for (Topic topic : topics) {
      store.seed(topic, 0, 1);
      consumer = consumer.assign(topic, 0, 1);
    }
    control = withoutLedger("consumer without the agent", consumer.kafka("group.id", "control"));
    return List.of(
        new Subject("Spark stream", guarded(stream), new Audit(load, ledger::unrecorded)),
        withoutLedger("plain consumer", guarded(consumer)),
        control);
  }

  private Subject withoutLedger(String name, Job consumer) {
    return new Subject(name, consumer, new Audit(load, () -> record -> false));
  }

  /** With the topics named, since two early kills in a row look like a crash loop. */
  private static Job guarded(Job job) {
    return job.withAgent().rollcall("topics", "*").rollcall("discovery.interval", "1s");
  }

  private void inflict(Fault fault) {
    switch (fault) {
      case GROWTH -> {
        Topic topic = topics.get(random.nextInt(topics.size()));
        load.include(topic.growTo(topic.partitions() + 1));
      }
      case KILL -> {
        jobs.forEach(Subject::awaitBatch);
        pause(0, 2000);
        jobs.forEach(Subject::kill);
      }
      case BROKER_RESTART -> {
        broker.stop();
        broker.start();
      }
      case ZOOKEEPER_OUTAGE -> {
        broker.zooKeeper().stop();
        pause(500, 4000);
        if (random.nextInt(4) == 0) {
          jobs.forEach(Subject::kill);
        }
        broker.zooKeeper().start();
      }
    }
    jobs.forEach(Subject::keepRunning);
  }

  /** Lets the next fault strike at a random moment. Nothing depends on its length. */
  private void pause(int leastMillis, int mostMillis) {
    Unchecked.run(() -> Thread.sleep(random.nextInt(leastMillis, mostMillis)));
  }

  private void report(Duration took) throws IOException {
    String head =
        "Seed %d, %d rounds, %d s: %d records acknowledged in %d partitions%n"
            .formatted(
                SEED,
                ROUNDS,
                took.toSeconds(),
                load.acknowledged().size(),
                topics.stream().mapToInt(Topic::partitions).sum());
    String report = head + jobs.stream().map(Subject::summary).collect(Collectors.joining());
    System.out.print(report);
    Files.writeString(workspace.file("report.txt"), report);
  }
}
