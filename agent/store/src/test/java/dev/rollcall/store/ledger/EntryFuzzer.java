package dev.rollcall.store.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.LedgerEntry;

/** Any bytes are an unusable entry, or one that survives being written again. */
public final class EntryFuzzer {
  private EntryFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws UnusableEntryException {
    check(input);
    // No fuzzer guesses a checksum, so the lines inside get a right one.
    check(Envelope.seal(new String(input, ISO_8859_1) + "\n"));
  }

  private static void check(byte[] stored) throws UnusableEntryException {
    LedgerEntry entry;
    try {
      entry = EntryFormat.read(Packing.unpack(stored));
    } catch (UnusableEntryException refused) {
      return;
    }
    assertThat(EntryFormat.read(EntryFormat.write(Entries.KEY, entry))).isEqualTo(entry);
  }
}
