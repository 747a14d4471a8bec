package dev.rollcall.readers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import dev.rollcall.store.ledger.Listing;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Readers of one entry, with threads and timers that run when the test says so. */
class LedgerWorkerTest implements Threads, Ledger {
  private final Queue<Runnable> work = new ArrayDeque<>();
  private final List<Runnable> timers = new ArrayList<>();
  private final List<LedgerResponse> loads = new ArrayList<>();
  private final List<LedgerEntry> writes = new ArrayList<>();
  private final LedgerWorker worker =
      new LedgerWorker(this, Settings::defaults, (place, timeout) -> this, this::answered);
  private LedgerEntry stored;
  private long clock;
  private int reads;
  private int closes;
  private int listingStepsLeft = 1;
  private boolean heapIsFull;
  private boolean readFails;
  private boolean listingFails;

  @Test
  void fourHundredSiblingsCostOneReadAndOneWrite() {
    List<ReaderSpec> siblings = Stream.generate(this::consumer).limit(400).toList();
    siblings.forEach(this::load);

    IntStream.range(0, 400).forEach(number -> save(siblings.get(number), account("id", number)));
    runWork();

    assertThat(reads).isOne();
    assertThat(writes).containsExactly(account("id", IntStream.range(0, 400).toArray()));
    assertThat(worker.isIdle()).isTrue();
  }

  @Test
  void aSiblingsAccountLeavesTheStoredEntryAloneAndALaterLoadSeesBoth() {
    stored = entry("id");
    ReaderSpec sibling = consumer();
    load(sibling);
    save(sibling, account("id", 1));

    assertThat(load(sibling).entry).isEqualTo(entry("id", 1));
    assertThat(writes).containsExactly(account("id", 1));
  }

  @Test
  void aSaveThatAFullHeapHasStrandedHoldsUpNoLaterOne() {
    ReaderSpec reader = consumer();
    load(reader);
    heapIsFull = true;
    assertThatThrownBy(() -> save(reader, account("id", 0))).isInstanceOf(OutOfMemoryError.class);
    heapIsFull = false;

    worker.forgetSaves();
    save(reader, account("id", 0));
    runWork();

    assertThat(writes).containsExactly(account("id", 0));
    assertThat(worker.isIdle()).isTrue();
  }

  @Test
  void aSiblingKeepsWhatTheLeaderHasSaved() {
    ReaderSpec leader = consumer();
    ReaderSpec sibling = consumer();
    load(leader);
    load(sibling);

    save(leader, entry("id", 0));
    save(leader, account("id", 0, 2));
    save(sibling, account("id", 1));
    runWork();

    assertThat(writes).containsExactly(entry("id", 0, 1, 2));
  }

  @Test
  void aNewTopicIdReplacesTheAccountAndASiblingThatIsBehindDoesNotBringItBack() {
    stored = entry("old", 0, 1);
    ReaderSpec leader = consumer();
    ReaderSpec sibling = consumer();
    load(leader);
    load(sibling);

    save(leader, entry("new", 2));
    save(sibling, account("old", 0, 1, 4));
    runWork();
    save(sibling, account("new", 3));
    runWork();

    assertThat(writes).containsExactly(entry("new", 2), entry("new", 2, 3));
  }

  @Test
  void theRecordAndTheConnectionOutlastTheLastReaderForAWhile() {
    for (int number = 0; number < 3; number++) {
      ReaderSpec brief = consumer();
      load(brief);
      save(brief, entry("id", number));
      worker.release(new Request.ReleaseEntry(brief, "orders"));
      runWork();
    }
    assertThat(reads).isOne();
    assertThat(closes).isZero();
    assertThat(writes).endsWith(entry("id", 0, 1, 2));

    List.copyOf(timers).forEach(Runnable::run);
    load(consumer());

    assertThat(closes).isOne();
    assertThat(reads).isEqualTo(2);
  }

  @Test
  void aClosedReadersEntryIsLetGoBeforeTheReaderIsCollected() {
    ReaderSpec brief = consumer();
    load(brief);
    WeakReference<LedgerEntry> saved = saveNewEntry(brief);
    worker.release(new Request.ReleaseEntry(brief, "orders"));
    worker.closed(brief);
    runWork();
    List.copyOf(timers).forEach(Runnable::run);
    runWork();
    timers.clear();
    writes.clear();

    System.gc();

    assertThat(saved.get()).isNull();
    Reference.reachabilityFence(brief);
  }

  @Test
  void readersThatWaitForOneFailingReadShareItsFailure() {
    readFails = true;
    worker.load(new Request.LoadEntry(consumer(), "place", "job", "orders"));
    load(consumer());
    assertThat(loads).extracting(each -> each.failure).containsExactly("it is away", "it is away");
    assertThat(reads).isOne();

    readFails = false;

    assertThat(load(consumer()).failure).isNull();
  }

  @Test
  void aStreamIsAnsweredOnlyWhenTheListingIsComplete() {
    listingStepsLeft = 5;

    assertThat(load(stream()).otherJobs).extracting(ListedEntry::job).containsExactly("partner");
    assertThat(loads).hasSize(1);
  }

  @Test
  void aFailedListingFailsOnlyAStreamsLoadAndOnlyUntilOneHasSucceeded() {
    listingFails = true;
    assertThat(load(consumer()).failure).isNull();
    assertThat(load(stream()).failure).isEqualTo("it cannot be listed");
    listingFails = false;
    load(stream());

    listingFails = true;
    clock += REWRITE_MILLIS;

    assertThat(load(stream()).otherJobs).extracting(ListedEntry::job).containsExactly("partner");
  }

  private ReaderSpec consumer() {
    return reader(ReaderType.PLAIN_ASSIGN);
  }

  private ReaderSpec stream() {
    return reader(ReaderType.SPARK_ASSIGN);
  }

  private static ReaderSpec reader(ReaderType type) {
    return new ReaderSpec(type, "cluster", "connection", "job", new KafkaSettings(Map.of()));
  }

  private static LedgerEntry account(String topicId, int... partitions) {
    OffsetHistory account = new OffsetHistory();
    for (int number : partitions) {
      account.of(OffsetOutcome.PROCESSED).add(number, new OffsetRange(0, 10));
    }
    return LedgerEntry.ofAccount(topicId, account);
  }

  private static LedgerEntry entry(String topicId, int... partitions) {
    return new LedgerEntry(4, topicId, Map.of(0, 10L), Map.of(), Set.of(), 0, 0)
        .withAccount(account(topicId, partitions).account());
  }

  private LedgerResponse load(ReaderSpec reader) {
    worker.load(new Request.LoadEntry(reader, "place", "job", "orders"));
    runWork();
    return loads.get(loads.size() - 1);
  }

  private void save(ReaderSpec reader, LedgerEntry entry) {
    worker.save(new Request.SaveEntry(reader, "orders", entry));
  }

  private WeakReference<LedgerEntry> saveNewEntry(ReaderSpec reader) {
    LedgerEntry entry = entry("id", 0);
    save(reader, entry);
    return new WeakReference<>(entry);
  }

  private void answered(Event event) {
    if (((Event.Told) event).event() instanceof LedgerLoaded loaded) {
      loads.add(loaded.response());
    }
  }

  private void runWork() {
    while (!work.isEmpty()) {
      work.remove().run();
    }
  }

  @Override
  public LedgerEntry read(LedgerKey key) throws IOException {
    reads++;
    clock++;
    if (readFails) {
      throw new IOException("it is away");
    }
    return stored;
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) {
    writes.add(entry);
  }

  @Override
  public Listing otherJobs(String cluster, String topic, Listing begun) throws IOException {
    if (listingFails) {
      throw new IOException("it cannot be listed");
    }
    Listing listing = begun == null ? new Listing() : begun;
    listing.complete = --listingStepsLeft <= 0;
    if (listing.complete) {
      listing.entries.add(new ListedEntry(cluster, "partner", entry("id"), clock, "there"));
    }
    return listing;
  }

  @Override
  public String placeOf(LedgerKey key) {
    return "the ledger";
  }

  @Override
  public void close() {
    closes++;
  }

  @Override
  public long now() {
    return clock;
  }

  @Override
  public double chance() {
    return 0;
  }

  @Override
  public Runnable onCore(long delayMillis, Runnable task) {
    timers.add(task);
    return () -> timers.remove(task);
  }

  @Override
  public Executor worker(String name) {
    return task -> {
      if (heapIsFull) {
        throw new OutOfMemoryError();
      }
      work.add(task);
    };
  }

  @Override
  public boolean await(BooleanSupplier condition, long millis) {
    return condition.getAsBoolean();
  }

  @Override
  public void signal() {}

  @Override
  public void atExit(Runnable task) {}
}
