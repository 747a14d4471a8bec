package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.FoundByTime;
import dev.rollcall.core.ReaderEvent.LargeRecordsFound;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.LedgerWritten;
import dev.rollcall.core.ReaderEvent.LogsSampled;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plays the cluster, the ledger and the clock for one core. Nothing is answered until asked to. */
class CoreFixture implements Request.Handler {
  static final String TOPIC = "orders";
  static final long INTERVAL = 30_000;
  static final long BEGINNING = 1_000_000;

  final Map<String, Integer> counts = new TreeMap<>(Map.of(TOPIC, 4));

  /** Any other partition holds offsets 0 to 100. */
  final Map<Integer, Bounds> logs = new HashMap<>();

  final Set<Integer> leaderless = new HashSet<>();
  final Map<Integer, Long> commits = new HashMap<>();

  /** Any other partition cannot be looked into. */
  final Map<Integer, LogSample> samples = new HashMap<>();

  /** What a search by time finds. Any other partition has no timestamps. */
  final Map<Integer, Long> byTime = new HashMap<>(Map.of(0, 100L, 1, 100L, 2, 100L, 3, 100L));

  final List<Request.FindByTime> timeSearches = new ArrayList<>();
  final List<LargeRecord> largeRecords = new ArrayList<>();
  TopicLimits limits = new TopicLimits(1_000_012, false);
  String topicId = "first";
  String clusterFailure;
  String commitFailure;
  String searchFailure;
  String writeFailure;
  final LedgerResponse ledger = new LedgerResponse();
  boolean ledgerHangs;
  double chance;

  final List<LookupRequest> requests = new ArrayList<>();
  final List<Long> askedAt = new ArrayList<>();
  final List<Set<Partition>> logStartRefreshes = new ArrayList<>();
  final List<String> searches = new ArrayList<>();
  final List<Map<Integer, Long>> looks = new ArrayList<>();
  final List<String> ledgerCalls = new ArrayList<>();
  final List<LedgerEntry> saves = new ArrayList<>();
  final Map<ReaderSpec, List<ReaderStatus>> published = new HashMap<>();

  private final Map<String, String> settings = new HashMap<>(Map.of("ledger", "/ledger"));
  final Core core = new Core(new Settings(settings), () -> chance);

  /** Each step's time and events, and what came of it. */
  final List<Step> steps = new ArrayList<>();

  record Step(long time, List<Event> events, Output output) {}

  long now = BEGINNING;
  private final Deque<Runnable> clusterWork = new ArrayDeque<>();
  private final Deque<Runnable> ledgerWork = new ArrayDeque<>();

  static Partition partition(int number) {
    return new Partition(TOPIC, number);
  }

  static List<Partition> partitions(int... numbers) {
    return IntStream.of(numbers).mapToObj(CoreFixture::partition).toList();
  }

  static Map<Partition, Long> at(long offset, int... numbers) {
    return partitions(numbers).stream().collect(Collectors.toMap(p -> p, p -> offset));
  }

  void set(String name, String value) {
    settings.put(name, value);
    step(new Event.SettingsChanged(new Settings(settings)));
  }

  void step(Event event) {
    step(List.of(event)).orThrow();
  }

  Output step(List<Event> events) {
    Output output = core.step(now, events);
    steps.add(new Step(now, events, output));
    output.requests.forEach(request -> request.sendTo(this));
    output.statuses.forEach(
        (reader, status) ->
            published.computeIfAbsent(reader, any -> new ArrayList<>()).add(status));
    return output;
  }

  void growTo(int count) {
    counts.put(TOPIC, count);
  }

  void commit(long offset, int... numbers) {
    IntStream.of(numbers).forEach(number -> commits.put(number, offset));
  }

  /** A reader under {@code latest} that has not joined yet. */
  Job job(ReaderType readerType) {
    return new Job(this, readerType);
  }

  /** A Spark stream whose store has these partitions at offset 10, after its first check. */
  Job stream(int... numbers) {
    return job(ReaderType.SPARK_ASSIGN).start(at(10, numbers)).checked();
  }

  /** A member of a group that got all four partitions, after its first check. */
  Job subscriber() {
    return job(ReaderType.PLAIN_SUBSCRIBE).subscribe().get(0, 1, 2, 3).checked();
  }

  /** A subscriber that has just got the new partition 4, and nothing is answered yet. */
  Job afterGrowth() {
    Job job = subscriber();
    growTo(5);
    return job.get(4);
  }

  /** A consumer that is to read the whole topic and was given partition 3, from its start. */
  Job widened() {
    set("topics", TOPIC);
    return job(ReaderType.PLAIN_ASSIGN).start(at(10, 0, 1, 2)).checked().applyPlan();
  }

  /** Ends the job, and leaves what it saved for the next one. */
  void end(Job job) {
    job.close().checked();
    ledger.entry = saved();
  }

  /** Leaves what was last saved for the next job, as a kill does. */
  void kill() {
    LedgerEntry last = saved();
    new ArrayList<>(published.keySet()).forEach(reader -> tell(reader, new ReaderEvent.Closed()));
    answerAll();
    ledger.entry = last;
  }

  void topicIs(Cleanup cleanup, Retention retention) {
    limits = new TopicLimits(1_000_012, cleanup, retention, "", "", false, BrokerLimits.UNKNOWN);
  }

  LedgerEntry saved() {
    return saves.get(saves.size() - 1);
  }

  /** Nothing that was asked so far is ever answered. */
  void loseRequests() {
    clusterWork.clear();
    ledgerWork.clear();
    step(new Event.RequestsLost());
  }

  /** Gives the cluster's next answer, and no other. */
  void answerOnce() {
    clusterWork.remove().run();
  }

  /** Answers until nothing is asked any more. No time passes. */
  void answerAll() {
    for (int round = 0; round < 10_000; round++) {
      Runnable next =
          clusterWork.isEmpty() && !ledgerHangs ? ledgerWork.poll() : clusterWork.poll();
      if (next == null) {
        return;
      }
      next.run();
    }
    throw new AssertionError("the core never stops asking");
  }

  /** Lets time pass, with every question answered at once. */
  void pass(long millis) {
    long until = now + millis;
    answerAll();
    while (core.wakeAt() <= until) {
      assertThat(core.wakeAt()).as("the next wake").isGreaterThan(now);
      now = core.wakeAt();
      step(new Event.TimePassed());
      answerAll();
    }
    now = until;
  }

  /** Lets time pass with no answer. */
  void stall(long millis) {
    now += millis;
    step(new Event.TimePassed());
  }

  @Override
  public void lookUp(LookupRequest request) {
    requests.add(request);
    askedAt.add(now - BEGINNING);
    clusterWork.add(() -> step(new Event.Answered(answerTo(request))));
    clusterWork.add(
        () -> {
          Map<String, TopicLimits> all = new HashMap<>();
          counts.keySet().forEach(topic -> all.put(topic, limits));
          step(new Event.LimitsAnswered(request, clusterFailure == null ? all : null));
        });
  }

  @Override
  public void refreshLogStarts(Request.RefreshLogStarts request) {
    logStartRefreshes.add(request.partitions());
    clusterWork.add(
        () ->
            step(
                new Event.BoundsAnswered(
                    request.connection(),
                    request.partitions().stream()
                        .collect(Collectors.toMap(p -> p, p -> log(p.number()))))));
  }

  @Override
  public void findLargeRecords(Request.FindLargeRecords request) {
    searches.add(
        (request.scans() ? "scan " : "probe ") + Partitions.byTopic(request.from()).get(TOPIC));
    clusterWork.add(
        () ->
            tell(
                request.reader(), new LargeRecordsFound(List.copyOf(largeRecords), searchFailure)));
  }

  @Override
  public void sampleLogs(Request.SampleLogs request) {
    String topic = request.topic();
    looks.add(Partitions.byTopic(request.from()).get(topic));
    clusterWork.add(
        () -> tell(request.reader(), new LogsSampled(topic, Partitions.of(topic, samples))));
  }

  @Override
  public void findByTime(Request.FindByTime search) {
    timeSearches.add(search);
    clusterWork.add(
        () -> {
          Map<Partition, Long> found = Partitions.of(TOPIC, byTime);
          found.keySet().retainAll(search.partitions());
          tell(search.reader(), new FoundByTime(search, found));
        });
  }

  @Override
  public void loadEntry(Request.LoadEntry request) {
    ledgerCalls.add("read " + request.job());
    ledgerWork.add(() -> tell(request.reader(), new LedgerLoaded(request.topic(), ledger)));
  }

  @Override
  public void saveEntry(Request.SaveEntry request) {
    saves.add(request.entry());
    if (writeFailure == null && !request.entry().account().detours().isEmpty()) {
      ledgerWork.add(
          () ->
              tell(
                  request.reader(),
                  new ReaderEvent.DetoursWritten(
                      request.topic(), request.entry().account().detours())));
    }
    ledgerWork.add(() -> tell(request.reader(), new LedgerWritten(request.topic(), writeFailure)));
  }

  @Override
  public void releaseEntry(Request.ReleaseEntry request) {
    ledgerCalls.add("release");
  }

  LookupResponse answerTo(LookupRequest request) {
    LookupResponse answer = new LookupResponse(request);
    answer.failure = clusterFailure;
    if (clusterFailure != null) {
      return answer;
    }
    if (!request.patterns.isEmpty()
        || (request.confirmsAbsence && !counts.keySet().containsAll(request.topics))) {
      answer.listing.addAll(counts.keySet());
    }
    counts.forEach(
        (topic, count) -> {
          if (request.topics.contains(topic)
              || request.patterns.stream().anyMatch(p -> LookupRequest.matches(p, topic))) {
            TopicInfo info = answer.add(topic, new TopicLayout(count, topicId));
            IntStream.range(0, count)
                .filter(number -> !leaderless.contains(number))
                .forEach(number -> info.bounds.put(number, log(number)));
          }
        });
    request.doubtedNames.stream().filter(counts::containsKey).forEach(answer.confirmedNames::add);
    request.commits.forEach(
        (group, topics) -> {
          if (commitFailure != null) {
            answer.commitFailures.put(group, commitFailure);
            return;
          }
          topics.stream()
              .filter(answer.topics::containsKey)
              .forEach(
                  topic ->
                      answer
                          .topics
                          .get(topic)
                          .commits
                          .put(group, topic.equals(TOPIC) ? new HashMap<>(commits) : Map.of()));
        });
    return answer;
  }

  private void tell(ReaderSpec reader, ReaderEvent event) {
    step(new Event.Told(reader, event));
  }

  private Bounds log(int number) {
    return logs.getOrDefault(number, new Bounds(0, 100));
  }
}
