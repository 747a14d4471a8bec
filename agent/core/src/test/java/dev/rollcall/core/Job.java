package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BatchFailed;
import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.core.ReaderEvent.BeganReading;
import dev.rollcall.core.ReaderEvent.Closed;
import dev.rollcall.core.ReaderEvent.Consumed;
import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.FirstRecords;
import dev.rollcall.core.ReaderEvent.Joined;
import dev.rollcall.core.ReaderEvent.Moved;
import dev.rollcall.core.ReaderEvent.Noticed;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.sizes.SizeVerdict;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One reader on a {@link CoreFixture}: tells the core what an adapter would, and shows what it is
 * told.
 */
final class Job {
  private final CoreFixture fixture;
  private final ReaderType readerType;
  private final Map<String, String> kafka = new HashMap<>(Map.of("group.id", "billing"));
  private Consumer<ReaderSpec> details = any -> {};
  private String cluster = "kafka:9092";
  private boolean oldClient;
  private FetchingJvms workers;
  ReaderSpec spec;

  Job(CoreFixture fixture, ReaderType readerType) {
    this.fixture = fixture;
    this.readerType = readerType;
  }

  Job with(String name, String value) {
    kafka.put(name, value);
    return this;
  }

  Job with(Consumer<ReaderSpec> more) {
    details = more;
    return this;
  }

  Job on(String otherCluster) {
    cluster = otherCluster;
    return this;
  }

  Job withOldClient() {
    oldClient = true;
    return this;
  }

  /** It is a plain JVM that fetches for itself. */
  Job withHeap(long megabytes) {
    workers = new FetchingJvms(FetchingJvms.Kind.PLAIN_JVM, megabytes << 20, 0, 0);
    return this;
  }

  Job tell(ReaderEvent... events) {
    if (spec == null) {
      spec = new ReaderSpec(readerType, cluster, cluster, "job", new KafkaSettings(kafka));
      details.accept(spec);
      fixture.step(new Event.Told(spec, new Joined(fetcher())));
    }
    fixture.step(Event.of(spec, events)).orThrow();
    return this;
  }

  Job assign(int... numbers) {
    return tell(new Assigned(CoreFixture.partitions(numbers), Map.of()));
  }

  Job open(Map<Partition, Long> choices) {
    return tell(new Opened(choices));
  }

  Job begin() {
    return tell(new BeganReading());
  }

  /** It reads exactly the partitions that it has offsets for. */
  Job start(Map<Partition, Long> offsets) {
    return tell(new Assigned(offsets.keySet(), Map.of())).open(offsets).begin();
  }

  Job subscribe() {
    return tell(new Subscribed(List.of(CoreFixture.TOPIC))).begin();
  }

  /** It gets these partitions, and has no offsets of its own for them. */
  Job get(int... numbers) {
    return assign(numbers).open(Map.of());
  }

  Job lose(int... numbers) {
    return tell(new Revoked(CoreFixture.partitions(numbers)));
  }

  Job checked() {
    fixture.answerAll();
    return this;
  }

  Job goOn() {
    return tell(new WentOn());
  }

  Job standAt(Map<Partition, Long> positions) {
    return tell(new Positioned(positions));
  }

  Job applyPlan() {
    return applyPlan(Map.of());
  }

  Job applyPlan(Map<Partition, Long> left) {
    Map<Partition, AssignmentChange> moves = status().moves;
    assertThat(moves).isNotEmpty();
    return tell(new Moved(moves, left));
  }

  Job applyRaise() {
    SizeVerdict raise = status().raise;
    kafka.put(fetcher().property(), Long.toString(raise.raiseTo()));
    return tell(new Noticed(raise.raised()), new FetcherChanged(fetcher()));
  }

  Job readFrom(Map<Partition, Long> offsets) {
    return tell(new FirstRecords(offsets));
  }

  /** A batch, or a consumer's polls, went through these offsets of these partitions. */
  Job process(long from, long until, int... numbers) {
    return process(new OffsetRange(from, until), Set.of(), numbers);
  }

  /** It processes offsets 0 to 100, which is all that these partitions hold. */
  Job catchUp(int... numbers) {
    return process(new OffsetRange(0, 100), Set.copyOf(CoreFixture.partitions(numbers)), numbers);
  }

  Job read(int number, ConsumedRange... consumedRanges) {
    return tell(new Consumed(Map.of(CoreFixture.partition(number), List.of(consumedRanges))));
  }

  /** A batch with these offsets has failed. */
  Job fail(long from, long until, int... numbers) {
    return tell(new BatchFailed(each(new OffsetRange(from, until), numbers), true));
  }

  Job close() {
    return tell(new Closed());
  }

  Fetcher fetcher() {
    return new KafkaSettings(kafka).fetcher(Fetcher.Kind.KAFKA_CONSUMER, oldClient, 0, workers);
  }

  List<ReaderStatus> history() {
    return fixture.published.getOrDefault(spec, List.of());
  }

  ReaderStatus status() {
    return history().get(history().size() - 1);
  }

  boolean waits() {
    return status().waiting;
  }

  /** Such as {@code ADD 2@0}: the kind, the partition and where it starts. */
  List<String> plan() {
    List<String> plan = new ArrayList<>();
    status().moves.forEach((p, m) -> plan.add(m.kind + " " + p.number() + "@" + m.start.offset()));
    return plan;
  }

  List<Code> codes() {
    return status().findings.stream().map(Finding::code).toList();
  }

  /** What each {@code CHECK_FAILED} is about. */
  List<String> doubts() {
    return all(Code.CHECK_FAILED).stream().map(Finding::subject).toList();
  }

  Finding finding(Code code) {
    assertThat(all(code)).hasSize(1);
    return all(code).get(0);
  }

  String says(Code code) {
    return finding(code).message();
  }

  /** The offsets that a finding names, such as {@code {0=[10 to 19]}}. */
  String names(Code code) {
    return finding(code).ranges().toString();
  }

  long gauge(Gauge gauge) {
    return status().gauges.get(gauge);
  }

  private Job process(OffsetRange range, Set<Partition> atTheirEnd, int... numbers) {
    return readerType.readsInBatches()
        ? tell(new BatchSucceeded(each(range, numbers), true, atTheirEnd))
        : tell(new Consumed(each(List.of(new ConsumedRange(range, null, false)), numbers)));
  }

  private static <V> Map<Partition, V> each(V value, int... numbers) {
    return CoreFixture.partitions(numbers).stream().collect(Collectors.toMap(p -> p, p -> value));
  }

  private List<Finding> all(Code code) {
    return status().findings.stream().filter(finding -> finding.code() == code).toList();
  }
}
