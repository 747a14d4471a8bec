package dev.rollcall.store.ledger;

import static dev.rollcall.store.ledger.Entries.KEY;
import static dev.rollcall.store.ledger.Entries.processed;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import dev.rollcall.store.backend.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What both back ends must do. */
abstract class LedgerContract {
  private final List<Ledger> opened = new ArrayList<>();
  private Store store;

  abstract String place();

  Ledger open() {
    return open(place(), 20_000);
  }

  Ledger open(String place, long timeoutMillis) {
    opened.add(Ledgers.open(place, timeoutMillis));
    return opened.get(opened.size() - 1);
  }

  Store store() {
    store = store == null ? Stores.open(place(), 20_000) : store;
    return store;
  }

  @AfterEach
  void closeLedgers() {
    store().close();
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
    Pruner.prune(store(), System.currentTimeMillis() + millis);
  }

  static Listing neighbours(Ledger ledger) throws IOException {
    Listing listing = null;
    do {
      listing = ledger.otherJobs(KEY.cluster(), KEY.topic(), listing);
    } while (!listing.complete);
    return listing;
  }

  private List<String> runKeys() throws IOException {
    return store().list(Layout.pathOf(KEY)).stream()
        .filter(name -> name.startsWith("run-"))
        .toList();
  }

  private Ledger runThatHasRead() throws Exception {
    Ledger ledger = open();
    ledger.read(KEY);
    return ledger;
  }

  @Test
  void runsWithOneNameKeepEachOthersAccountsAndALaterRunFoldsThemIn() throws Exception {
    Ledger first = runThatHasRead();
    Ledger second = runThatHasRead();
    first.write(KEY, ownOnly().withAccount(processed(0)));
    second.write(KEY, Entries.at(1).withAccount(processed(1)));

    Ledger third = open();
    LedgerEntry merged = third.read(KEY);

    assertThat(merged).isEqualTo(Entries.at(1).withAccount(processed(0, 1)));
    assertThat(Ledgers.entriesOf(place(), KEY.topic(), 20_000).entries)
        .extracting(ListedEntry::entry)
        .containsExactly(merged);
    assertThat(neighbours(third).entries)
        .extracting(ListedEntry::entry)
        .containsExactly(Entries.at(1));

    second.write(KEY, Entries.at(1).withAccount(processed(1, 2)));
    third.write(KEY, merged);

    assertThat(runKeys()).hasSize(2);
    assertThat(open().read(KEY).account()).isEqualTo(processed(0, 1, 2));
  }

  @Test
  void anAccountAloneLeavesTheEntryAsItIs() throws Exception {
    open().write(KEY, Entries.account(null, 0));
    assertThat(open().read(KEY)).isEqualTo(Entries.account(null, 0));
    assertThat(neighbours(open()).entries).isEmpty();

    open().write(KEY, Entries.at(1));
    open().write(KEY, Entries.account(null, 1));

    assertThat(open().read(KEY)).isEqualTo(Entries.at(1).withAccount(processed(0, 1)));
  }

  @Test
  void anEntryIsWrittenOnlyWhenItHasChanged() throws Exception {
    Ledger ledger = open();
    ledger.write(KEY, Entries.at(1));
    String entry = Layout.entryIn(Layout.pathOf(KEY));
    store().put(entry, EntryFormat.write(KEY, Entries.at(2)));

    ledger.write(KEY, Entries.at(1).withAccount(processed(0)));

    assertThat(open().read(KEY)).isEqualTo(Entries.at(2).withAccount(processed(0)));
  }

  @Test
  void theAccountInAnOlderReleasesEntryMovesToTheRunsKey() throws Exception {
    LedgerEntry old = Entries.at(1).withAccount(processed(0));
    String entry = Layout.entryIn(Layout.pathOf(KEY));
    store().put(entry, EntryFormat.write(KEY, old));
    Ledger ledger = open();

    ledger.write(KEY, ledger.read(KEY));

    assertThat(EntryFormat.read(store().get(entry).bytes)).isEqualTo(Entries.at(1));
    assertThat(open().read(KEY)).isEqualTo(old);
  }

  @Test
  void accountsOfAnEarlierTopicAreLeftOutAndThenDeleted() throws Exception {
    open().write(KEY, Entries.wide(2).withAccount(processed(0)));
    Ledger second = open();
    // Until the store's clock has moved on.
    eventually(
        () -> {
          second.forget(KEY);
          second.write(KEY, Entries.account("new", 1));
          return assertThat(open().read(KEY)).isEqualTo(Entries.account("new", 1));
        });

    runThatHasRead().write(KEY, Entries.account("new", 1));

    assertThat(runKeys()).hasSize(1);
  }

  @Test
  void aTornRunKeyIsToldOnceAndCostsNoOtherAccount() throws Exception {
    open().write(KEY, Entries.at(1).withAccount(processed(0)));
    store().put(Layout.runIn(Layout.pathOf(KEY), 7), new byte[] {'r'});
    Ledger ledger = open();
    assertThatThrownBy(() -> ledger.read(KEY)).hasMessageContaining("torn");

    ledger.write(KEY, Entries.at(2).withAccount(processed(1)));

    assertThat(open().read(KEY)).isEqualTo(Entries.at(2).withAccount(processed(0, 1)));
  }

  @Test
  void aNewerRunKeyStays() throws Exception {
    String text = "rollcall-ledger 99\n";
    CRC32 checksum = new CRC32();
    checksum.update(text.getBytes(US_ASCII));
    String newer = Layout.runIn(Layout.pathOf(KEY), 7);
    store().put(newer, (text + "crc32 %08x\n".formatted(checksum.getValue())).getBytes(US_ASCII));
    Ledger ledger = open();
    assertThatThrownBy(() -> ledger.read(KEY)).hasMessageContaining("version 99");

    ledger.write(KEY, Entries.at(1));

    assertThat(store().get(newer)).isNotNull();
  }

  @Test
  void aRunKeyOfThisReleaseOpens() throws Exception {
    byte[] recorded = Files.readAllBytes(Path.of("../fixtures/ledger-run-v2"));
    store().put(Layout.runIn(Layout.pathOf(KEY), 7), recorded);

    assertThat(open().read(KEY)).isEqualTo(Entries.account("id", 0, 3));
  }

  @Test
  void listsTheJobsOfOneClusterAndTopic() throws Exception {
    Ledger ledger = open();
    ledger.write(KEY, Entries.at(1));
    ledger.write(keyOf("wide"), Entries.wide(20_000));
    ledger.write(new LedgerKey(KEY.cluster(), "other topic", "clicks"), Entries.at(3));
    ledger.write(new LedgerKey("kafka-2:9092", "other cluster", KEY.topic()), Entries.at(4));

    Listing listing = neighbours(open());

    assertThat(listing.entries)
        .extracting(ListedEntry::job, listed -> listed.entry().count())
        .containsExactlyInAnyOrder(tuple(KEY.job(), 2), tuple("wide", 20_000));
    assertThat(listing.unusable).isEmpty();
  }

  @Test
  void aJobKeepsAFewOfThoseThatAreAlikeAndAnOperatorSeesAll() throws Exception {
    Ledger ledger = open();
    ledger.write(keyOf("partner"), ownOnly());
    for (int job = 0; job < 230; job++) {
      ledger.write(keyOf("job-" + job), Entries.at(job));
    }

    assertThat(neighbours(ledger).entries)
        .extracting(ListedEntry::job)
        .hasSize(Jobs.MOST_ALIKE + 1)
        .contains("partner");
    assertThat(Ledgers.entriesOf(place(), KEY.topic(), 20_000).entries).hasSize(231);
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

    Listing left = neighbours(ledger);
    assertThat(left.entries)
        .extracting(ListedEntry::job)
        .containsExactlyInAnyOrder("widened", "skipped");
    assertThat(left.jobs).isEqualTo(2);
  }

  @Test
  void entryThatWasWrittenSinceItWasFoundOldStays() throws Exception {
    Ledger ledger = open();
    ledger.write(KEY, ownOnly());
    Item old = store().get(Layout.entryIn(Layout.pathOf(KEY)));
    ledger.write(KEY, Entries.at(1));

    store().delete(old);

    assertThat(ledger.read(KEY)).isEqualTo(Entries.at(1));
  }

  @Test
  void closedLedgerRefusesWork() {
    Ledger ledger = open();
    ledger.close();

    assertThatThrownBy(() -> ledger.read(KEY)).isInstanceOf(IOException.class);
  }
}
