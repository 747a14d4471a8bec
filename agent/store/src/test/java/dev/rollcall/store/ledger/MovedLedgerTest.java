package dev.rollcall.store.ledger;

import static dev.rollcall.store.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MovedLedgerTest {
  private static final long PATIENCE = 60_000;

  @TempDir Path folder;

  @Test
  void theFormerPlaceIsReadUntilTheNewOneHasAnEntry() throws Exception {
    write("old", KEY, Entries.at(5));
    try (Ledger ledger = movedTo(place("new"))) {
      assertThat(ledger.read(KEY).added()).isEqualTo(Map.of(1, 5L));
      ledger.write(KEY, Entries.at(7));
    }

    try (Ledger ledger = movedTo(place("new"));
        Ledger old = Ledgers.open(place("old"), PATIENCE)) {
      assertThat(ledger.read(KEY).added()).isEqualTo(Map.of(1, 7L));
      assertThat(old.read(KEY).added()).isEqualTo(Map.of(1, 5L));
    }
  }

  @Test
  void aWriteThatFailsGoesToTheFormerPlaceAndIsReported() throws Exception {
    Files.createFile(folder.resolve("file"));
    try (Ledger ledger = movedTo(place("file/new"))) {
      assertThatIOException()
          .isThrownBy(() -> ledger.write(KEY, Entries.at(7)))
          .withMessageContaining(place("file/new"));
      assertThat(ledger.read(KEY).added()).isEqualTo(Map.of(1, 7L));
    }
  }

  @Test
  void aNewPlaceOutOfReachIsNotTakenForAnEmptyOne() throws IOException {
    write("old", KEY, Entries.at(5));
    try (Ledger ledger = movedTo("hdfs:///new")) {
      assertThatIOException()
          .isThrownBy(() -> ledger.read(KEY))
          .withMessage("no store can serve hdfs:///new, since Hadoop is not on the class path");
    }
  }

  @Test
  void jobsThatHaveNotMovedYetAreListedToo() throws IOException {
    write("old", KEY, Entries.at(5));
    write("old", new LedgerKey(KEY.cluster(), "partner", KEY.topic()), Entries.at(6));
    write("new", KEY, Entries.at(7));

    try (Ledger ledger = movedTo(place("new"))) {
      assertThat(ledger.otherJobs(KEY.cluster(), KEY.topic(), null).entries)
          .extracting(ListedEntry::entry)
          .extracting(entry -> entry.added().get(1))
          .containsExactlyInAnyOrder(6L, 7L);
    }
  }

  private Ledger movedTo(String place) {
    return new MovedLedger(Ledgers.open(place, PATIENCE), Ledgers.open(place("old"), PATIENCE));
  }

  private void write(String name, LedgerKey key, LedgerEntry entry) throws IOException {
    try (Ledger ledger = Ledgers.open(place(name), PATIENCE)) {
      ledger.write(key, entry);
    }
  }

  private String place(String name) {
    return folder.resolve(name).toString();
  }
}
