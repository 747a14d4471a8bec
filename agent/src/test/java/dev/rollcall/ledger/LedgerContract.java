package dev.rollcall.ledger;

import static dev.rollcall.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.ledger.Ledger.Claim;
import dev.rollcall.model.LedgerEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

  Ledger open(String place, long patienceMillis) {
    opened.add(Ledgers.open(place, patienceMillis));
    return opened.get(opened.size() - 1);
  }

  @AfterEach
  void closeLedgers() {
    opened.forEach(Ledger::close);
  }

  /** Tries again until the ledger can tell. */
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

  @Test
  void releasedOrClosedClaimIsFreeAndLeavesNoMark() throws Exception {
    Ledger first = open();
    Ledger second = open();
    assertThat(first.claim(KEY)).isEqualTo(Claim.HELD);
    assertThat(first.claim(KEY)).isEqualTo(Claim.HELD);

    first.release(KEY);
    assertThat(second.claim(KEY)).isEqualTo(Claim.HELD);
    second.close();

    assertThat(first.claim(KEY)).isEqualTo(Claim.HELD);
    assertThat(first.isShared(KEY)).isFalse();
  }

  @Test
  void secondRunningJobIsTakenAndMarksTheEntryForGood() throws Exception {
    Ledger first = open();
    Ledger second = open();
    first.claim(KEY);

    assertThat(eventually(() -> second.claim(KEY))).isEqualTo(Claim.TAKEN);

    second.release(KEY);
    first.write(KEY, Entries.at(1));
    assertThat(first.isShared(KEY)).isTrue();
    first.close();
    assertThat(open().isShared(KEY)).isTrue();
  }

  @Test
  void claimsGoByAllThreePartsOfAKey() throws Exception {
    // "Aa" and "BB" have one hash code, so that equality alone tells these apart.
    List<LedgerKey> others =
        List.of(
            new LedgerKey("BB", "Aa", "Aa"),
            new LedgerKey("Aa", "BB", "Aa"),
            new LedgerKey("Aa", "Aa", "BB"));
    Ledger ledger = open();
    ledger.claim(new LedgerKey("Aa", "Aa", "Aa"));
    for (LedgerKey other : others) {
      ledger.claim(other);
      ledger.release(other);
      assertThat(open().claim(other)).isEqualTo(Claim.HELD);
    }

    assertThat(ledger.claim(new LedgerKey("Aa", "Aa", "Aa"))).isEqualTo(Claim.HELD);
    assertThat(others).doesNotContain(new LedgerKey("Aa", "Aa", "Aa"));
  }

  @Test
  void closedLedgerRefusesWork() {
    Ledger ledger = open();
    ledger.close();

    assertThatThrownBy(() -> ledger.claim(KEY)).isInstanceOf(IOException.class);
  }
}
