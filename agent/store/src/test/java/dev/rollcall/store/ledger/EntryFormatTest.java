package dev.rollcall.store.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.CRC32;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntryFormatTest {
  private static final Path FIXTURES = Path.of("../fixtures");
  private static final Path FIXTURE = FIXTURES.resolve("ledger-entry-v2");
  private static final LedgerEntry IN_BOTH_VERSIONS =
      new LedgerEntry(
              8,
              "q1Sh-9_ISia_zwGINzRvyQ",
              Map.of(0, 1250L, 1, 1311L),
              Map.of(2, 40L, 3, LedgerEntry.NO_OFFSET, 7, 9L),
              Set.of(2, 3, 7),
              1,
              2_097_164)
          .withAddedByDefault(true);
  private static final Boundary LAST =
      new Boundary(Map.of(0, 1250L, 1, 1311L), Map.of(2, 40L, 7, 9L));

  @Test
  void anEntryOfVersion1IsOneBoundary() throws Exception {
    assertThat(EntryFormat.read(Files.readAllBytes(FIXTURES.resolve("ledger-entry-v1"))))
        .isEqualTo(IN_BOTH_VERSIONS.withBoundaries(Boundaries.NONE.plus(LAST)));
  }

  @Test
  void anEntryOfVersion1KeepsItsAccount() throws Exception {
    LedgerEntry entry =
        EntryFormat.read(Files.readAllBytes(FIXTURES.resolve("ledger-entry-v1-account")));

    assertThat(entry.account())
        .hasToString("{PROCESSED={0=[0 to 24], 2=[0 to 9, 20 to 24]}, SKIPPED={2=[10 to 19]}}");
    assertThat(entry.boundaries().all())
        .containsExactly(new Boundary(Map.of(0, 10L), Map.of(2, 10L)));
  }

  @Test
  void readsAndWritesVersion2() throws Exception {
    Boundary start = new Boundary(Map.of(0, 1200L, 1, 1300L), Map.of());
    Boundary submitted = new Boundary(Map.of(0, 1260L, 1, 1311L), LAST.added());
    LedgerEntry entry =
        IN_BOTH_VERSIONS
            .withListed(new TreeSet<>(Set.of(0, 1, 5)))
            .withBoundaries(new Boundaries(List.of(start, LAST), submitted, true, true));

    assertThat(EntryFormat.read(Files.readAllBytes(FIXTURE))).isEqualTo(entry);
    assertThat(FIXTURE).hasBinaryContent(EntryFormat.write(Entries.KEY, entry));
  }

  @Property(seed = "1", tries = 300)
  void roundTrip(@ForAll("entries") LedgerEntry entry, @ForAll("texts") String job)
      throws Exception {
    assertThat(EntryFormat.read(EntryFormat.write(new LedgerKey(job, job, job), entry)))
        .isEqualTo(entry);
  }

  @Property(seed = "2", tries = 25)
  void everyTruncationAndEveryChangedByteIsTorn(
      @ForAll("entries") LedgerEntry entry, @ForAll byte noise) {
    byte[] whole = EntryFormat.write(Entries.KEY, entry);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= noise == 0 ? 3 : noise;
      assertUnusable(changed, false);
      assertUnusable(Arrays.copyOf(whole, at), false);
    }
  }

  @Test
  void laterVersionIsNewerWhateverItsBody() {
    assertUnusable(sealed("rollcall-ledger 3\nanything at all\n"), true);
  }

  @ParameterizedTest
  @CsvSource({
    "count=8, count=eight",
    "count=8, other=8",
    "own=0:, own=",
    "7..7, 0..2147483647",
    "7..7, 7..1",
    "topic-id=q, topic-id=%zz",
    "1300/;, 1300;",
    "listed=, other=",
    "ledger 2, ledger 0"
  })
  void nonsenseUnderAGoodChecksumIsTorn(String good, String bad) throws IOException {
    String body = Files.readString(FIXTURE).replaceAll("crc32 .*\n", "");
    assertUnusable(sealed(body.replace(good, bad)), false);
  }

  @Test
  void theAccountIsALineForEachFate() throws Exception {
    byte[] bytes =
        withLines("processed=0:5-25,30-31 3:0-9\nexpired=3:9-12\nskipped=0:25-30\nrepeated=1:1-2");
    LedgerEntry entry = EntryFormat.read(bytes);

    assertThat(entry.account())
        .hasToString(
            "{PROCESSED={0=[5 to 24, 30 to 30], 3=[0 to 8]}, EXPIRED={3=[9 to 11]},"
                + " SKIPPED={0=[25 to 29]}, REPEATED={1=[1 to 1]}}");

    assertThat(EntryFormat.write(Entries.KEY, entry)).isEqualTo(bytes);
  }

  @Property(seed = "4", tries = 100)
  void theAccountComesBackWhole(
      @ForAll("accounts") Map<OffsetOutcome, SortedMap<Integer, Ranges>> account) throws Exception {
    OffsetHistory history = new OffsetHistory();
    account.forEach((outcome, some) -> some.forEach(history.of(outcome)::put));
    LedgerEntry entry = Entries.at(1).withAccount(history);
    assertThat(EntryFormat.read(EntryFormat.write(Entries.KEY, entry))).isEqualTo(entry);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "processed=5-25",
        "detours=0:7/2-4///1",
        "detours=0:7",
        "processed=0:",
        "expired=0:5",
        "expired=0:-5-25",
        "skipped=x:5-25",
        "skipped=0:5-25,",
        "repeated=0:5-25  1:5-25",
        "repeated=0:5-9223372036854775808"
      })
  void aMalformedAccountIsTorn(String line) throws IOException {
    assertUnusable(withLines(line), false);
  }

  @Test
  void aReplayUnderWayIsReadAndWrittenAsRecorded() throws Exception {
    byte[] recorded = Files.readAllBytes(Path.of("../fixtures/ledger-run-v2-replay"));

    LedgerEntry entry = EntryFormat.read(recorded);

    Detours detours = entry.account().detours().get(0);
    assertThat(detours.liveOffsetFor(6, 10)).hasValue(10);
    assertThat(detours.tried()).hasToString("[6 to 7]");
    assertThat(entry.account().of(OffsetOutcome.ACCEPTED)).hasToString("{3=[10 to 14]}");
    assertThat(EntryFormat.write(EntryFormat.keyOf(recorded), entry)).isEqualTo(recorded);
  }

  @Test
  void onlyALargeEntryIsPackedAndBothComeBackWhole() throws Exception {
    byte[] small = EntryFormat.write(Entries.KEY, Entries.at(1));
    byte[] large = EntryFormat.write(Entries.KEY, Entries.wide(20_000));

    assertThat(Packing.pack(small)).isEqualTo(small).isEqualTo(Packing.unpack(small));
    assertThat(Packing.pack(large).length).isLessThan(large.length);
    assertThat(Arrays.equals(Packing.unpack(Packing.pack(large)), large)).isTrue();
  }

  @Test
  void packedEntryThatIsCutShortIsTorn() throws IOException {
    byte[] packed = Packing.pack(EntryFormat.write(Entries.KEY, Entries.wide(20_000)));
    for (int length : new int[] {1, 2, 10, packed.length / 2, packed.length - 1}) {
      assertThatThrownBy(() -> EntryFormat.read(Packing.unpack(Arrays.copyOf(packed, length))))
          .isInstanceOf(UnusableEntryException.class);
    }
  }

  @Property(seed = "3", tries = 300)
  void anyKeyGivesThreeShortSafeNamesOfItsOwn(@ForAll("texts") String text) {
    String path = Layout.pathOf(new LedgerKey(text, text + "a", text));

    assertThat(path).matches("([a-z0-9_]{1,40}-[0-9a-f]{16}(/|$)){3}");
    assertThat(path).isNotEqualTo(Layout.pathOf(new LedgerKey(text, text + "A", text)));
  }

  @Test
  void namesStayAsVersion1MadeThem() {
    assertThat(Layout.pathOf(Entries.KEY))
        .isEqualTo(
            "kafka_1_9092-670cf312bf98a06c/z_rich_billing_loader-48cdba89c1d74abc"
                + "/orders-142265b87b324ee0");
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(
        Arbitraries.strings().all().ofMaxLength(30),
        Arbitraries.of("", "..", "../../x", "a\ncount=9", "%0041", "\ud800", "x".repeat(300)));
  }

  @Provide
  Arbitrary<LedgerEntry> entries() {
    Arbitrary<Integer> partitions =
        Arbitraries.oneOf(
            Arbitraries.integers().between(0, 12), Arbitraries.integers().greaterOrEqual(0));
    Arbitrary<Map<Integer, Long>> offsets =
        Arbitraries.maps(partitions, Arbitraries.longs()).ofMaxSize(10);
    Arbitrary<Boundary> boundary = Combinators.combine(offsets, offsets).as(Boundary::new);
    Arbitrary<Boolean> flag = Arbitraries.of(true, false);
    Arbitrary<Boundaries> boundaries =
        Combinators.combine(boundary.list().ofMaxSize(2), boundary.injectNull(0.5), flag, flag)
            .as(Boundaries::new);
    return Combinators.combine(
            partitions,
            texts().injectNull(0.3),
            offsets,
            offsets,
            partitions.set().ofMaxSize(10),
            partitions,
            Arbitraries.longs())
        .as(LedgerEntry::new)
        .flatMap(entry -> boundaries.map(entry::withBoundaries));
  }

  @Provide
  Arbitrary<Map<OffsetOutcome, SortedMap<Integer, Ranges>>> accounts() {
    Arbitrary<Ranges> ranges =
        Combinators.combine(
                Arbitraries.longs().between(0, Long.MAX_VALUE - 100),
                Arbitraries.integers().between(1, 100))
            .as((from, size) -> new OffsetRange(from, from + size))
            .list()
            .ofMinSize(1)
            .ofMaxSize(Ranges.MAX_RANGES)
            .reduce(Ranges.NONE, Ranges::plus);
    Arbitrary<SortedMap<Integer, Ranges>> partitions =
        Arbitraries.maps(Arbitraries.integers().greaterOrEqual(0), ranges)
            .ofMaxSize(4)
            .map(TreeMap::new);
    return Arbitraries.maps(Arbitraries.of(OffsetOutcome.class), partitions).ofMaxSize(4);
  }

  private static byte[] withLines(String lines) throws IOException {
    return sealed(
        Files.readString(FIXTURE)
            .replaceAll("crc32 .*\n", "")
            .replace("listed=", lines + "\nlisted="));
  }

  private static byte[] sealed(String text) {
    CRC32 checksum = new CRC32();
    checksum.update(text.getBytes(UTF_8));
    return (text + "crc32 %08x\n".formatted(checksum.getValue())).getBytes(UTF_8);
  }

  private static void assertUnusable(byte[] bytes, boolean newer) {
    assertThatThrownBy(() -> EntryFormat.read(bytes))
        .isInstanceOfSatisfying(
            UnusableEntryException.class, why -> assertThat(why.isNewer()).isEqualTo(newer));
  }
}
