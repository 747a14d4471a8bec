package dev.rollcall.faults;

import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.BrokerCluster;
import dev.rollcall.harness.Commits;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FragileLog;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/**
 * The faults that no agent can keep from losing records, on a topic and jobs of their own. There
 * only the audit can be right or wrong.
 */
final class Losses {
  private static final String STREAM = "losing-stream";
  private static final String ASSIGNING = "losing-consumer";
  private static final String SUBSCRIBING = "losing-subscriber";

  /** Written to each partition while the jobs are down, for a fault to take. */
  private static final int BACKLOG = 40;

  private final Workspace workspace;
  private final BrokerCluster cluster;
  private final Random random;
  private final FragileLog log;
  private final Topic topic;
  private final Load load;
  private final OffsetStore store;
  private final List<Subject> jobs;
  private final long[] logStarts = new long[2];

  Losses(Workspace workspace, BrokerCluster cluster, Random random) {
    this.workspace = workspace;
    this.cluster = cluster;
    this.random = random;
    log = new FragileLog(cluster, "refunds");
    topic = log.topic();
    load = workspace.own(new Load(cluster, List.of(topic), 50));
    store = new SqlStore(workspace.file(STREAM + "-offsets")).seed(topic, 0, 1);
    Job stream =
        workspace
            .job(SPARK_2_4, Program.testJob("SqlStoreJob"), cluster)
            .offsets(store)
            .arg("batch", 1000)
            .arg("work", 300)
            .rollcall("expired", "skip");
    Job assigning = consumer(Program.PLAIN_CONSUMER).assign(topic, 0, 1);
    Job subscribing =
        consumer(Program.testJob("SubscriberJob"))
            .topics(topic)
            .kafka("session.timeout.ms", 4000)
            .kafka("heartbeat.interval.ms", 500);
    jobs =
        List.of(
            subject("Spark stream that loses records", STREAM, stream),
            subject("consumer that loses records", ASSIGNING, assigning),
            subject("subscriber that loses records", SUBSCRIBING, subscribing));
  }

  List<Subject> jobs() {
    return jobs;
  }

  Load load() {
    return load;
  }

  /** Deletes records that the jobs have yet to read. */
  void retention() {
    takeDown();
    int partition = random.nextInt(2);
    logStarts[partition] = load.end(partition) - BACKLOG / 2;
    topic.deleteRecordsBefore(partition, logStarts[partition]);
    load.start();
  }

  /** Sets the store and the commits ahead of what the jobs have read. */
  void reset() {
    takeDown();
    int partition = random.nextInt(2);
    long ahead = load.end(partition) - BACKLOG / 2;
    store.put(topic, partition, ahead);
    new Commits(cluster, ASSIGNING).put(topic, partition, ahead);
    new Commits(cluster, SUBSCRIBING).put(topic, partition, ahead);
    load.start();
  }

  /** The audit shows only the newest topic of a name, so the old one's is judged first. */
  void recreation() {
    finish();
    long end = Math.max(load.end(0), load.end(1));
    topic.recreate(2);
    Arrays.fill(logStarts, 0);
    load.destroyed(place -> true);
    load.writeAtOnce(end + BACKLOG);
    load.start();
  }

  /** Cuts off records that the running jobs have read, and writes others in their place. */
  void uncleanElection() {
    load.close();
    log.loseFollower();
    awaitOutput(load.writeAtOnce(BACKLOG));
    long end = load.end(0);
    int toldBefore = timesBeyondTheEnd();
    long cut = log.cut();
    load.destroyed(place -> place.partition() == 0 && place.offset() >= cut);
    // A log that is refilled before anybody looks at it shows no cut.
    await("the stream to see the short log", () -> timesBeyondTheEnd() > toldBefore);
    load.writeAtOnce(end - cut + BACKLOG);
    log.heal();
    load.start();
  }

  /** Lets the jobs read to the end, stops them, and has their audits judged. */
  void finish() {
    load.close();
    awaitOutput(load.writeAtOnce(1));
    jobs.forEach(Subject::awaitIdle);
    jobs.forEach(Subject::finish);
    jobs.forEach(job -> job.compare(workspace, List.of(topic)));
  }

  /** Has the finished jobs that can replay do so. Returns what each still lacks of the log. */
  Map<Subject, List<String>> replay() {
    Predicate<String> isInTheLog =
        key -> load.placeOf(key).offset() >= logStarts[load.placeOf(key).partition()];
    Map<Subject, List<String>> lacking = new LinkedHashMap<>();
    jobs.subList(0, 2)
        .forEach(job -> lacking.put(job, job.replay(workspace, List.of(topic), isInTheLog)));
    return lacking;
  }

  /** Each job is killed or stopped in mid-stream, with even chances, and falls behind. */
  private void takeDown() {
    await("a batch of each job that loses records", () -> jobs.stream().allMatch(Subject::isUp));
    jobs.forEach(job -> job.kill(random::nextBoolean));
    jobs.forEach(Subject::finish);
    load.close();
    load.writeAtOnce(BACKLOG);
  }

  private void awaitOutput(List<String> keys) {
    for (Subject job : jobs) {
      await("the newest records from " + job, () -> job.hasOutput(keys));
    }
  }

  private void await(String what, Callable<Boolean> condition) {
    Await.until(
        what,
        () -> {
          jobs.forEach(Subject::keepRunning);
          return condition.call();
        });
  }

  private int timesBeyondTheEnd() {
    return new FindingEvents(findings(STREAM)).found(topic, "OFFSET_OUT_OF_RANGE").size();
  }

  private Job consumer(Program program) {
    return workspace.job(CLIENT_3_9, program, cluster).kafka("fetch.min.bytes", 100_000);
  }

  private Subject subject(String name, String id, Job job) {
    Job watched =
        Subjects.watched(job)
            .kafka("group.id", id)
            .rollcall("job", id)
            .rollcall("findings", findings(id));
    return new Subject(name, () -> watched, new Audit(load, () -> record -> false, findings(id)));
  }

  private Path findings(String id) {
    return workspace.file(id + "-findings.jsonl");
  }
}
