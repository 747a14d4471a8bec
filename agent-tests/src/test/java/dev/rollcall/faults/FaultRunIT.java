package dev.rollcall.faults;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.BrokerCluster;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Seeded rounds of growth, kills, outages and losses under load. {@code docs/fault-run.md}
 * describes it.
 */
@Isolated("Its many JVMs would starve the scenarios beside it")
@FullTier
class FaultRunIT extends Scenario {
  private static final int ROUNDS = Integer.getInteger("rounds", 9);
  private static final long SEED = Long.getLong("seed", 1);

  private enum Fault {
    GROWTH,
    KILL,
    BROKER_RESTART,
    ZOOKEEPER_OUTAGE,
    RETENTION,
    RESET,
    RECREATION,
    UNCLEAN_ELECTION
  }

  /** Dealt in a new order every nine rounds, so that a short run has each kind too. */
  private static final List<Fault> DECK =
      Stream.concat(Stream.of(Fault.GROWTH), Stream.of(Fault.values())).toList();

  private static final Map<String, String> BROKER_SETTINGS =
      Map.of(
          "min.insync.replicas", "2",
          // Leaders move back to a broker that has returned.
          "leader.imbalance.check.interval.seconds", "5",
          "group.min.session.timeout.ms", "1000",
          "log.retention.check.interval.ms", "300000");

  private final Random random = new Random(SEED);
  private BrokerCluster cluster;
  private List<Topic> topics;
  private Load load;
  private Subjects subjects;
  private Losses losses;
  private List<Subject> jobs;
  private boolean killedBefore;

  @Test
  void nothingIsMissingAndEachAuditIsTrue() throws IOException {
    cluster = workspace.privateCluster(KAFKA_2_8, BROKER_SETTINGS);
    topics = List.of(cluster.createTopic("orders", 2), cluster.createTopic("clicks", 2));
    load = workspace.own(new Load(cluster, topics, 500));
    subjects = new Subjects(workspace, cluster, topics, load);
    losses = new Losses(workspace, cluster, random);
    jobs = Stream.concat(subjects.all().stream(), losses.jobs().stream()).toList();
    awaitJobs();
    load.start();
    losses.load().start();
    String poison = subjects.poison();
    Await.until("a batch after one that failed", () -> subjects.failing().wentOnAfter(poison));

    long start = System.nanoTime();
    playRounds();
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    load.close();
    subjects.listingAtStart().forEach(job -> job.kill(() -> true));
    Predicate<String> inFirstPartitions = key -> load.acknowledged().get(key).partition() < 2;
    // A re-created topic may have taken the earlier losses with it.
    losses.reset();
    losses.finish();
    finish(inFirstPartitions);

    report(took);
    SoftAssertions softly = new SoftAssertions();
    softly
        .assertThat(subjects.control().audit().missing())
        .as("missing from " + subjects.control())
        .isNotEmpty()
        .noneMatch(inFirstPartitions);
    softly.assertThat(subjects.failing().audit().unread()).as("in a failed batch").contains(poison);
    for (Subject job : subjects.updatingOnly()) {
      softly.assertThat(firstOf(job.audit().unread())).as("unread by " + job).isEmpty();
    }
    for (Subject job : subjects.guarded()) {
      softly.assertThat(firstOf(job.audit().missing())).as("missing from " + job).isEmpty();
      softly
          .assertThat(firstOf(job.audit().unexplained()))
          .as("repeated with no cause by " + job)
          .isEmpty();
    }
    // A ledger that never moved would excuse every repeat.
    softly.assertThat(allAreRecorded()).as("the ledger covers every record at the end").isTrue();
    assertAudits(softly);
    replayWhatWasSkipped(softly);
    softly.assertAll();
  }

  private void replayWhatWasSkipped(SoftAssertions softly) throws IOException {
    Map<Subject, List<String>> lacking = losses.replay();
    lacking.put(subjects.failing(), subjects.failing().replay(workspace, topics, key -> true));
    for (Map.Entry<Subject, List<String>> each : lacking.entrySet()) {
      Subject job = each.getKey();
      String line =
          "Replay by %s: %d records were unread before it, and %d after%n"
              .formatted(job, job.replayed(), each.getValue().size());
      System.out.print(line);
      Files.writeString(workspace.file("report.txt"), line, StandardOpenOption.APPEND);
      softly.assertThat(job.replayed()).as("brought back by " + job).isPositive();
      softly
          .assertThat(firstOf(each.getValue()))
          .as("missing after the replay by " + job)
          .isEmpty();
    }
  }

  private void assertAudits(SoftAssertions softly) {
    for (Subject job : jobs) {
      for (Comparison audit : job.comparisons()) {
        softly.assertThat(firstOf(audit.untruths())).as("untrue in the audit of " + job).isEmpty();
      }
    }
    // An audit that called all unknown, with exit status 2, would say nothing untrue.
    for (String kind : ROUNDS < DECK.size() ? List.<String>of() : List.of("expired", "skipped")) {
      softly
          .assertThat(losses.jobs().stream().flatMap(job -> job.comparisons().stream()))
          .as("an audit with " + kind + " records")
          .anyMatch(audit -> audit.lost(kind) > 0);
    }
  }

  private void playRounds() {
    List<Fault> deck = new ArrayList<>(DECK);
    for (int round = 0; round < ROUNDS; round++) {
      if (round % deck.size() == 0) {
        Collections.shuffle(deck, random);
      }
      Fault fault = deck.get(round % deck.size());
      long start = System.nanoTime();
      inflict(fault);
      jobs.forEach(Subject::keepRunning);
      pause(100, 1200);
      System.out.printf(
          "Round %d of %d: %s, %.1f s%n",
          round + 1, ROUNDS, fault, (System.nanoTime() - start) / 1e9);
    }
  }

  /** Lets the jobs read what they still owe. If one never does, its audit names what is missing. */
  private void finish(Predicate<String> owedByControl) {
    List<Subject> left = subjects.all();
    boolean done =
        Await.within(
            Await.PATIENCE,
            () -> {
              left.forEach(Subject::keepRunning);
              return subjects.control().isDone(owedByControl)
                  && subjects.guarded().stream().allMatch(job -> job.isDone(key -> true))
                  && allAreRecorded();
            });
    if (done) {
      left.forEach(Subject::awaitIdle);
    }
    left.forEach(Subject::finish);
    subjects.audited().forEach(job -> job.compare(workspace, topics));
  }

  private boolean allAreRecorded() {
    return load.acknowledged().values().stream().noneMatch(subjects.ledger().unrecorded());
  }

  private void inflict(Fault fault) {
    switch (fault) {
      case GROWTH -> {
        Topic topic = topics.get(random.nextInt(topics.size()));
        load.include(topic.growTo(topic.partitions() + 1));
        subjects.poison();
      }
      case KILL -> {
        awaitJobs();
        pause(0, 2000);
        killSome();
      }
      case BROKER_RESTART -> {
        int id = random.nextInt(BrokerCluster.SIZE);
        cluster.broker(id).stop();
        cluster.broker(id).start();
      }
      case ZOOKEEPER_OUTAGE -> {
        cluster.zooKeeper().stop();
        pause(500, 4000);
        if (random.nextInt(4) == 0) {
          killSome();
        }
        cluster.zooKeeper().start();
      }
      case RETENTION -> losses.retention();
      case RESET -> losses.reset();
      case RECREATION -> losses.recreation();
      case UNCLEAN_ELECTION -> losses.uncleanElection();
    }
  }

  /** Starts are most of a run's cost. The first kill takes all, so that a short run spares none. */
  private void killSome() {
    jobs.forEach(job -> job.kill(() -> !killedBefore || random.nextBoolean()));
    killedBefore = true;
  }

  private void awaitJobs() {
    for (Subject job : jobs) {
      Await.until(
          "a batch of " + job,
          () -> {
            jobs.forEach(Subject::keepRunning);
            return job.isUp();
          });
    }
  }

  /** The report has the counts. */
  private static List<String> firstOf(List<String> records) {
    return records.stream().sorted().limit(10).toList();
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
    String report =
        Stream.concat(
                subjects.all().stream().map(Subject::summary), jobs.stream().map(Subject::audits))
            .collect(Collectors.joining("", head, ""));
    System.out.print(report);
    Files.writeString(workspace.file("report.txt"), report);
  }
}
