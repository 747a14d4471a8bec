package dev.rollcall.ledger;

import static dev.rollcall.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.ledger.Ledger.Claim;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import java.io.IOException;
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
    assertThat(open().isShared(KEY)).isFalse();
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void folderThatCannotBeCreatedIsEmptyAndUnwritable() throws Exception {
    Ledger ledger = open(Files.createFile(home.resolve("file")) + "/below/ledger", 20_000);

    assertThat(ledger.read(KEY)).isNull();
    assertThat(ledger.claim(KEY)).isEqualTo(Claim.UNWRITABLE);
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
          return assertThat(ledger.claim(KEY)).isEqualTo(Claim.HELD);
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
  void claimKeepsOtherProcessesOutEvenAfterARivalInThisOne() throws Exception {
    open().claim(KEY);
    Ledger rival =
        open(Files.createSymbolicLink(home.resolve("link"), Path.of(place())) + "", 9000);
    assertThat(rival.claim(KEY)).isEqualTo(Claim.TAKEN);
    rival.close();

    startOtherJob("TAKEN").destroyForcibly();
  }

  @Test
  void claimEndsWithAKilledProcessAndItsDraftIsClearedAway() throws Exception {
    Process job = startOtherJob("HELD");
    Path draft = Files.createFile(fileOf("1f.draft"));
    job.destroyForcibly().waitFor();

    assertThat(open().claim(KEY)).isEqualTo(Claim.HELD);
    assertThat(open().isShared(KEY)).isFalse();
    assertThat(draft).doesNotExist();
  }

  @Test
  void writeFailsOnceAnotherRunHasClaimedADeletedEntry() throws Exception {
    Ledger ledger = open();
    ledger.claim(KEY);
    Files.delete(fileOf("claim"));
    Process job = startOtherJob("HELD");

    assertThatThrownBy(() -> ledger.write(KEY, Entries.at(1))).hasMessageContaining("another run");
    assertThat(ledger.read(KEY)).isNull();
    job.destroyForcibly();
  }

  @Test
  void deletedClaimIsTakenAgainByTheNextWrite() throws Exception {
    Ledger ledger = open();
    ledger.claim(KEY);
    Files.delete(fileOf("claim"));

    ledger.write(KEY, Entries.at(1));

    assertThat(ledger.isShared(KEY)).isFalse();
    startOtherJob("TAKEN").destroyForcibly();
  }

  @Test
  void refusedClaimSucceedsOnceTheOtherJobHasEnded() throws Exception {
    Process job = startOtherJob("HELD");
    Ledger ledger = open();
    assertThat(ledger.claim(KEY)).isEqualTo(Claim.TAKEN);

    job.destroyForcibly().waitFor();

    assertThat(ledger.claim(KEY)).isEqualTo(Claim.HELD);
  }

  @Test
  void folderThatFailsForAnotherReasonIsNotTakenForEmpty() throws Exception {
    Files.createSymbolicLink(Path.of(place()), Path.of(place()));

    assertThatThrownBy(() -> open().read(KEY)).hasMessageContaining("cannot be read");
  }

  @Test
  void silentJobOfAnotherProcessIsListedAsRunningAndIsNotPruned() throws Exception {
    TreeLedger ledger = (TreeLedger) open();
    ledger.write(KEY, new LedgerEntry(1, null, true, Map.of(0, 5L), Map.of(), Set.of(), 0, 0));
    Files.setLastModifiedTime(fileOf("entry"), FileTime.fromMillis(1_000));
    Process job = startOtherJob("HELD");

    Pruner.prune(ledger, System.currentTimeMillis());
    assertThat(ledger.neighbours(KEY.cluster(), KEY.topic()).entries)
        .singleElement()
        .matches(ListedEntry::running);

    job.destroyForcibly().waitFor();
    assertThat(ledger.neighbours(KEY.cluster(), KEY.topic()).entries.get(0).heardAt())
        .isEqualTo(1_000);
    ledger.pruneInBackground();
    eventually(() -> assertThat(ledger.allJobs()).hasSize(0));
  }

  @Test
  void tornEntryIsNamedAndNeitherItNorASharedOneIsPruned() throws Exception {
    TreeLedger ledger = (TreeLedger) open();
    LedgerKey torn = new LedgerKey(KEY.cluster(), "torn", KEY.topic());
    ledger.write(KEY, new LedgerEntry(1, null, true, Map.of(0, 5L), Map.of(), Set.of(), 0, 0));
    Files.createFile(fileOf("shared"));
    ledger.write(torn, Entries.at(1));
    Files.writeString(Path.of(ledger.placeOf(torn), "entry"), "rollcall-ledger 1");

    Pruner.prune(ledger, System.currentTimeMillis() + 2 * Pruner.UNUSED_MILLIS);

    Listing listing = ledger.neighbours(KEY.cluster(), KEY.topic());
    assertThat(listing.entries).singleElement().matches(ListedEntry::shared);
    assertThat(listing.unusable).containsOnlyKeys(ledger.placeOf(torn));
  }

  private Process startOtherJob(String expectedClaim) throws IOException {
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = System.getProperty("java.class.path");
    Process job =
        new ProcessBuilder(java, "-cp", classes, OtherJob.class.getName(), place()).start();
    assertThat(job.inputReader().readLine()).isEqualTo(expectedClaim);
    return job;
  }

  /** Claims the entry, and lives as long as the tests do. */
  static final class OtherJob {
    public static void main(String[] arguments) throws IOException {
      System.out.println(Ledgers.open(arguments[0], 20_000).claim(KEY));
      System.in.read();
    }
  }
}
