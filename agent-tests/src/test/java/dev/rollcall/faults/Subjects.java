package dev.rollcall.faults;

import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** The jobs of the fault run. Each has an id, which names its group, its store and its files. */
final class Subjects {
  private static final Program LISTING = Program.testJob("ListingJob");

  private final Workspace workspace;
  private final Broker cluster;
  private final Topic[] topics;
  private final Load load;
  private final LedgerView ledger;
  private final List<Subject> guarded;
  private final List<Subject> listingAtStart;
  private final List<Subject> updatingOnly;
  private final List<Subject> audited;
  private final Subject failing;
  private final Subject control;
  private int poisons;
  private boolean poisonIsSent;

  Subjects(Workspace workspace, Broker cluster, List<Topic> topics, Load load) {
    this.workspace = workspace;
    this.cluster = cluster;
    this.topics = topics.toArray(Topic[]::new);
    this.load = load;
    ledger = new LedgerView(new LedgerPlace.InZooKeeper(cluster.zooKeeper(), "/ledger"));
    listingAtStart = List.of(listsAtItsStart(), takesItsOwnList());
    failing = streamThatGoesPastFailures();
    updatingOnly = List.of(streamOnTheLedger(), streamWithoutTopics());
    audited =
        Stream.of(updatingOnly, List.of(failing, group(), looksForItself()), listingAtStart)
            .flatMap(List::stream)
            .toList();
    guarded = Stream.concat(audited.stream(), Stream.of(plainConsumer())).toList();
    Job bare = fixedList("control");
    control = new Subject("consumer without the agent", () -> bare, audit("control"));
  }

  List<Subject> guarded() {
    return guarded;
  }

  /** Those of them that write a findings file. */
  List<Subject> audited() {
    return audited;
  }

  Subject control() {
    return control;
  }

  List<Subject> all() {
    return Stream.concat(guarded.stream(), Stream.of(control)).toList();
  }

  /** The ledger in ZooKeeper of a stream whose store keeps no added partition. */
  LedgerView ledger() {
    return ledger;
  }

  /** The streams whose stores keep no added partition. */
  List<Subject> updatingOnly() {
    return updatingOnly;
  }

  /** These may leave a new partition to their next start. */
  List<Subject> listingAtStart() {
    return listingAtStart;
  }

  /** The stream that stores offsets past a batch that failed. */
  Subject failing() {
    return failing;
  }

  /** Writes the one record that the present run of that stream fails on, and returns its key. */
  String poison() {
    String key = "poison-" + poisons;
    if (!poisonIsSent) {
      load.send(key);
      poisonIsSent = true;
    }
    return key;
  }

  private Subject streamOnTheLedger() {
    Job job =
        reporting(stream("updating"), "updating")
            .rollcall("topics", "*")
            .rollcall("ledger", ledger.place().location());
    return new Subject(
        "Spark stream", () -> job, new Audit(load, ledger::unrecorded, findings("updating")));
  }

  /**
   * Two early kills in a row look like a crash loop, after which the agent rightly only reports.
   */
  private Subject streamWithoutTopics() {
    LedgerView own = new LedgerView(new LedgerPlace.InFolder(workspace.file("default-ledger")));
    Job job = reporting(stream("default"), "default").rollcall("ledger", own.place().location());
    return new Subject(
            "Spark stream without rollcall.topics",
            () -> job,
            new Audit(load, own::unrecorded, findings("default")))
        .sparedWhile(own::wouldBrake);
  }

  private Subject streamThatGoesPastFailures() {
    Job job = reporting(stream("failing"), "failing").arg("store", "merge").rollcall("topics", "*");
    Supplier<Job> withNewPoison =
        () -> {
          poisonIsSent = false;
          return job.arg("failOn", "poison-" + ++poisons);
        };
    return new Subject("Spark stream whose batches fail", withNewPoison, audit("failing"));
  }

  /** Under {@code latest} it needs the agent, or it would enter a new partition at its end. */
  private Subject listsAtItsStart() {
    Job job = reporting(underLatest(LISTING, "listing"), "listing");
    return new Subject("consumer that lists at its start", () -> job, audit("listing"));
  }

  /** With the topics named, so that it is handed records that it will not take. */
  private Subject takesItsOwnList() {
    Job job =
        reporting(consumer(LISTING, "own-list"), "own-list")
            .topics(topics)
            .arg("ownList", true)
            .rollcall("topics", "*");
    return new Subject("consumer that takes its own list", () -> job, audit("own-list"));
  }

  /** Every second start names the topics, so that the agent is first and must hand over. */
  private Subject looksForItself() {
    Job job =
        reporting(consumer(LISTING, "looking"), "looking")
            .topics(topics)
            .arg("lookEvery", 4000)
            .kafka("metadata.max.age.ms", 2000);
    Iterator<Job> variants =
        Stream.generate(() -> List.of(job.rollcall("topics", "*"), job))
            .flatMap(List::stream)
            .iterator();
    return new Subject("consumer that looks for itself", variants::next, audit("looking"));
  }

  private Subject plainConsumer() {
    Job job = watched(fixedList("plain")).rollcall("topics", "*");
    return new Subject("plain consumer", () -> job, audit("plain"));
  }

  private Subject group() {
    Job job =
        reporting(underLatest(Program.testJob("SubscriberJob"), "group"), "group")
            .kafka("session.timeout.ms", 4000)
            .kafka("heartbeat.interval.ms", 500);
    return new Subject("subscribing group", () -> job, audit("group")).withMembers(2);
  }

  private Job stream(String id) {
    OffsetStore store = new SqlStore(workspace.file(id + "-offsets"));
    Stream.of(topics).forEach(topic -> store.seed(topic, 0, 1));
    return workspace
        .job(SPARK_2_4, Program.testJob("SqlStoreJob"), cluster)
        .kafka("group.id", id)
        .offsets(store)
        .arg("batch", 1000)
        // So that many kills fall between the output and the saving.
        .arg("work", 300);
  }

  private Job fixedList(String id) {
    Job job = consumer(Program.PLAIN_CONSUMER, id);
    for (Topic topic : topics) {
      job = job.assign(topic, 0, 1);
    }
    return job;
  }

  /** With commits in the first two partitions, so that it owes every record. */
  private Job underLatest(Program program, String id) {
    Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    for (Topic topic : topics) {
      commits.put(new TopicPartition(topic.name(), 0), new OffsetAndMetadata(0));
      commits.put(new TopicPartition(topic.name(), 1), new OffsetAndMetadata(0));
    }
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrapServers()))) {
      unchecked(admin.alterConsumerGroupOffsets(id, commits).all()::get);
    }
    return consumer(program, id)
        .topics(topics)
        .kafka("auto.offset.reset", "latest")
        .kafka("metadata.max.age.ms", 2000);
  }

  private Job consumer(Program program, String id) {
    return workspace
        .job(CLIENT_3_9, program, cluster)
        .kafka("group.id", id)
        .kafka("fetch.min.bytes", 100_000);
  }

  private Audit audit(String id) {
    return new Audit(load, () -> record -> false, findings(id));
  }

  private Path findings(String id) {
    return workspace.file(id + "-findings.jsonl");
  }

  /** With a findings file, so that what its findings name is excused. */
  private Job reporting(Job job, String id) {
    return watched(job).rollcall("findings", findings(id));
  }

  static Job watched(Job job) {
    return job.withAgent().rollcall("discovery.interval", "1s");
  }
}
