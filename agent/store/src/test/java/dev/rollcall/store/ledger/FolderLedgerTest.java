package dev.rollcall.store.ledger;

import static dev.rollcall.store.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.LedgerEntry;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLedgerTest extends LedgerContract {
  @TempDir Path home;

  @Override
  String place() {
    return home.resolve("ledger").toString();
  }

  private Path fileOf(String name) {
    return Path.of(open().placeOf(KEY), name);
  }

  @Test
  void readingCreatesNothing() throws Exception {
    assertThat(open().read(KEY)).isNull();
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void folderThatCannotBeCreatedIsEmptyAndUnwritable() throws Exception {
    Ledger ledger = open(Files.createFile(home.resolve("file")) + "/below/ledger", 20_000);

    assertThat(ledger.read(KEY)).isNull();

    assertThatThrownBy(() -> ledger.write(KEY, Entries.at(1)))
        .hasMessageContaining("/file/below/ledger cannot be written");
  }

  @Test
  void entryThatCannotBeReadIsNotTakenForNone() throws Exception {
    Files.createDirectories(fileOf("entry"));

    assertThatThrownBy(() -> open().read(KEY)).hasMessageContaining("cannot be read");
  }

  @Test
  void hungDiskCostsOnlyThePatience() throws Exception {
    Path pipe = fileOf("entry");
    Files.createDirectories(pipe.getParent());
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Ledger ledger = open(place(), 0);

    assertThatThrownBy(() -> ledger.read(KEY)).hasMessageEndingWith("does not answer");

    eventually(
        () -> {
          new RandomAccessFile(pipe.toFile(), "rw").close();
          return assertThat(ledger.otherJobs("other", "topic", null).entries).hasSize(0);
        });
  }

  @Test
  void interruptedThreadStillWritesAndStaysInterrupted() throws Exception {
    Ledger ledger = open();
    Thread.currentThread().interrupt();
    ledger.write(KEY, Entries.at(1));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ledger.read(KEY)).isEqualTo(Entries.at(1));
  }

  @Test
  void aKilledRunsDraftIsClearedAwayAndARunningOnesIsNot() throws Exception {
    Files.createDirectories(fileOf("entry").getParent());
    Path stale =
        Files.setLastModifiedTime(Files.createFile(fileOf("1f.draft")), FileTime.fromMillis(1_000));
    Path underWay = Files.createFile(fileOf("2f.draft"));

    open().write(KEY, Entries.at(1));

    assertThat(stale).doesNotExist();
    assertThat(underWay).exists();
  }

  @Test
  void folderThatFailsForAnotherReasonIsNotTakenForEmpty() throws Exception {
    Files.createSymbolicLink(Path.of(place()), Path.of(place()));

    assertThatThrownBy(() -> open().read(KEY)).hasMessageContaining("cannot be read");
  }

  @Test
  void anUnusedEntryIsPrunedWithAllThatLiesBesideIt() throws Exception {
    Ledger ledger = open();
    ledger.write(KEY, new LedgerEntry(1, null, Map.of(0, 5L), Map.of(), Set.of(), 0, 0));
    Files.createFile(fileOf("claim"));
    for (String name : store().list(Layout.pathOf(KEY))) {
      Files.setLastModifiedTime(fileOf(name), FileTime.fromMillis(1_000));
    }
    assertThat(neighbours(ledger).entries.get(0).heardAt()).isEqualTo(1_000);

    ledger.pruneInBackground();

    eventually(() -> assertThat(new Jobs(store()).all()).hasSize(0));
  }

  @Test
  void tornEntryIsNamedAndIsNotPruned() throws Exception {
    Ledger ledger = open();
    LedgerKey torn = new LedgerKey(KEY.cluster(), "torn", KEY.topic());

    ledger.write(torn, Entries.at(1));
    Files.writeString(Path.of(ledger.placeOf(torn), "entry"), "rollcall-ledger 1");

    Pruner.prune(store(), System.currentTimeMillis() + 2 * Pruner.UNUSED_MILLIS);

    Listing listing = neighbours(ledger);

    assertThat(listing.unusable).containsOnlyKeys(ledger.placeOf(torn));
  }
}
