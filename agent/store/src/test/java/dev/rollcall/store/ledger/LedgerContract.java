package dev.rollcall.store.ledger;

import static dev.rollcall.store.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What both back ends must do. */
abstract class LedgerContract {
  private final List<Ledger> opened = new ArrayList<>();

  abstract String place();

  Ledger open() {
    return open(place(), 20_000);
  }

  Ledger open(String place, long timeoutMillis) {
    opened.add(Ledgers.open(place, timeoutMillis));
    return opened.get(opened.size() - 1);
  }

  @AfterEach
  void closeLedgers() {
    opened.forEach(Ledger::close);
  }

  /** Tries again until it works. */
  static <T> T eventually(Callable<T> attempt) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (true) {
      try {
        return attempt.call();
      } catch (IOException | AssertionError notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        Thread.sleep(50);
      }
    }
  }

  @Test
  void keepsTheLastEntryOfEachKeyForTheNextRun() throws Exception {
    LedgerKey other = new LedgerKey(KEY.cluster(), KEY.job(), "ORDERS");
    Ledger ledger = open();
    assertThat(ledger.read(KEY)).isNull();

    ledger.write(KEY, Entries.at(1));
    ledger.write(other, Entries.at(2));
    ledger.write(KEY, Entries.at(3));

    assertThat(open().read(KEY)).isEqualTo(Entries.at(3));
    assertThat(open().read(other)).isEqualTo(Entries.at(2));
  }

  @Test
  void holdsAHundredThousandPartitions() throws Exception {
    LedgerEntry entry = Entries.wide(100_000);
    Ledger ledger = open();
    ledger.write(KEY, entry);

    assertThat(entry.equals(ledger.read(KEY))).isTrue();
  }

  private static LedgerKey keyOf(String job) {
    return new LedgerKey(KEY.cluster(), job, KEY.topic());
  }

  private static LedgerEntry ownOnly() {
    return new LedgerEntry(2, null, Map.of(0, 5L, 1, 7L), Map.of(), Set.of(), 0, 0);
  }

  private void pruneIn(long millis) throws IOException {
    Pruner.prune((TreeLedger) open(), System.currentTimeMillis() + millis);
  }

  @Test
  void listsTheJobsOfOneClusterAndTopic() throws Exception {
    Ledger ledger = open();
    ledger.write(KEY, Entries.at(1));
    ledger.write(keyOf("wide"), Entries.wide(20_000));
    ledger.write(new LedgerKey(KEY.cluster(), "other topic", "clicks"), Entries.at(3));
    ledger.write(new LedgerKey("kafka-2:9092", "other cluster", KEY.topic()), Entries.at(4));

    Listing listing = open().otherJobs(KEY.cluster(), KEY.topic());

    assertThat(listing.entries)
        .extracting(ListedEntry::job, listed -> listed.entry().count())
        .containsExactlyInAnyOrder(tuple(KEY.job(), 2), tuple("wide", 20_000));
    assertThat(listing.complete).isTrue();
    assertThat(listing.unusable).isEmpty();
  }

  @Test
  void listingForAJobIsBoundedAndOneForAnOperatorIsNot() throws Exception {
    Ledger ledger = open();
    for (int job = 0; job < 230; job++) {
      ledger.write(keyOf("job-" + job), Entries.at(job));
    }

    Listing bounded = ledger.otherJobs(KEY.cluster(), KEY.topic());

    assertThat(bounded.entries).isNotEmpty().hasSizeLessThanOrEqualTo(200);
    assertThat(bounded.complete).isFalse();
    assertThat(Ledgers.entriesOf(place(), KEY.topic(), 20_000).entries).hasSize(230);
  }

  @Test
  void operatorSeesEveryCluster() throws Exception {
    assertThat(Ledgers.entriesOf(place(), KEY.topic(), 20_000).entries).isEmpty();
    LedgerKey stopped = new LedgerKey("kafka-2:9092", "stopped", KEY.topic());
    Ledger ledger = open();
    ledger.write(KEY, Entries.at(1));
    ledger.write(stopped, Entries.at(2));

    assertThat(Ledgers.entriesOf(place(), KEY.topic(), 20_000).entries)
        .extracting(ListedEntry::cluster, ListedEntry::entry)
        .containsExactlyInAnyOrder(
            tuple(KEY.cluster(), Entries.at(1)), tuple("kafka-2:9092", Entries.at(2)));
  }

  @Test
  void prunesOnlyWhatIsLongUnusedAndHoldsNothingThatAJobReliesOn() throws Exception {
    TopicRanges some = TopicRanges.from(Map.of(0, new OffsetRange(1, 3)));
    Ledger ledger = open();
    ledger.write(
        keyOf("idle"),
        ownOnly().withAccount(new OffsetHistory().put(OffsetOutcome.PROCESSED, some)));
    ledger.write(keyOf("widened"), Entries.at(1));
    ledger.write(
        keyOf("skipped"),
        ownOnly().withAccount(new OffsetHistory().put(OffsetOutcome.SKIPPED, some)));

    pruneIn(Pruner.UNUSED_MILLIS - TimeUnit.HOURS.toMillis(1));
    assertThat(ledger.read(keyOf("idle"))).isNotNull();
    pruneIn(Pruner.UNUSED_MILLIS + TimeUnit.HOURS.toMillis(1));

    Listing left = ledger.otherJobs(KEY.cluster(), KEY.topic());
    assertThat(left.entries)
        .extracting(ListedEntry::job)
        .containsExactlyInAnyOrder("widened", "skipped");
    assertThat(left.jobs).isEqualTo(2);
  }

  @Test
  void entryThatWasWrittenSinceItWasFoundOldStays() throws Exception {
    TreeLedger ledger = (TreeLedger) open();
    ledger.write(KEY, ownOnly());
    List<String> path = List.of(Layout.pathOf(KEY));
    TreeLedger.Stored old = ledger.readAll(path).get(0);
    eventually(
        () -> {
          ledger.write(KEY, Entries.at(1));
          return assertThat(ledger.readAll(path).get(0).writtenAt).isGreaterThan(old.writtenAt);
        });

    ledger.remove(old);

    assertThat(ledger.read(KEY)).isEqualTo(Entries.at(1));
  }

  @Test
  void closedLedgerRefusesWork() {
    Ledger ledger = open();
    ledger.close();

    assertThatThrownBy(() -> ledger.read(KEY)).isInstanceOf(IOException.class);
  }
}
