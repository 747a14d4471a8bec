package dev.rollcall.model.account;

import static dev.rollcall.model.account.States.row;
import static dev.rollcall.model.account.States.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Ranges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsTest {
  private final Accounts accounts = new Accounts();

  @Test
  void whatNoRunSawIsUnknownAndWhatNoneCameToIsWaiting() {
    run(1, a -> a.expired.add(row(0, 10)));
    run(2, a -> a.processed.add(row(10, 25)));
    run(3, a -> a.passed.add(List.of(0L, 40L)));

    assertThat(List.of(only().expired(), only().processed(), only().unknown(), only().waiting()))
        .hasToString("[[0 to 9], [10 to 24], [25 to 39], [40 to 99]]");
  }

  @Test
  void theLedgerFillsInForAKilledRunAndRepeatsNothing() {
    run(1, a -> a.processed.add(row(0, 10)));
    run(2, a -> a.processedEarlier.add(row(0, 20)));

    assertThat(only().processed()).hasToString("[0 to 19]");
    assertThat(only().repeated().isEmpty()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "10, false, []",
    "15, false, [10 to 14]",
    "20, false, [10 to 19]",
    "20, true, []",
    "21, false, [10 to 19]"
  })
  void aFailedBatchIsSkippedOnceALaterRunGoesOnBehindIt(long next, boolean doubt, String lost) {
    run(1, a -> a.failed.add(row(10, 20)));
    run(2, a -> a.processed.add(row(next, 30)));
    run(2, a -> a.doubted.addAll(doubt ? List.of(row(10, 20)) : List.of()));

    assertThat(only().skipped()).hasToString(lost);
  }

  @Test
  void twoStreamsThatEachReadTheTopicAreKeptApart() {
    run(1, a -> a.skipped.add(row(0, 10)));
    run(
        2,
        a -> {
          a.slot = 1;
          a.processed.add(row(0, 10));
        });

    assertThat(accounts.of("job")).extracting(TopicAccount::slot).containsExactly(0, 1);
    assertThat(only().skipped()).hasToString("[0 to 9]");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void anEarlierTopicOfTheSameNameIsLeftOut(boolean hasIds, boolean oldestFirst) {
    Runnable before =
        () ->
            run(
                1,
                a -> {
                  a.topicId = hasIds ? "a" : null;
                  a.processed.add(row(0, 50));
                });
    Runnable after =
        () ->
            run(
                5,
                a -> {
                  a.topicId = hasIds ? "b" : null;
                  a.recreatedAt = hasIds ? null : Long.valueOf(5);
                  a.processed.add(row(0, 5));
                });

    (oldestFirst ? List.of(before, after) : List.of(after, before)).forEach(Runnable::run);

    assertThat(only().processed()).hasToString("[0 to 4]");
    assertThat(only().repeated().isEmpty()).isTrue();
    assertThat(accounts.of("job").get(0).wasRecreated()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void manyRunsThatAreReadTwiceShowOnlyTheirRealRepeats(int direction) {
    for (int pass = 0; pass < 2; pass++) {
      for (int step = 0; step < 20; step++) {
        int n = direction > 0 ? step : 19 - step;
        run(n, a -> a.processed.add(row(n == 12 ? 115 : 10L * n, 10L * n + 10)));
      }
    }

    assertThat(only().repeated()).hasToString("[115 to 119]");
  }

  @Test
  void forgottenRangesBecomeUnknownAndNeverSkipped() {
    run(0, a -> a.skipped.add(row(0, 1)));
    for (long n = 0; n <= PartitionAccount.MAX_RANGES; n++) {
      long from = 2 * n;
      run(n + 1, a -> a.processed.add(row(from, from + 1)));
    }

    assertThat(only().isCut()).isTrue();
    assertThat(only().skipped().isEmpty()).isTrue();
    assertThat(only().unknown().list().get(0)).hasToString("0 to 1");
  }

  @Property(seed = "1", tries = 300)
  void anyOrderOfStatesGivesWhatCountingEachOffsetGives(@ForAll long seed) {
    Random random = new Random(seed);
    int[] times = new int[60];
    boolean[] expired = new boolean[60];
    boolean[] skipped = new boolean[60];
    Accounts joined = new Accounts();
    List<Runnable> states = new ArrayList<>();
    for (int run = 0; run < PartitionAccount.MAX_SOURCES; run++) {
      int from = random.nextInt(30);
      int until = from + random.nextInt(20);
      int lost = random.nextInt(50);
      boolean[] kind = random.nextBoolean() ? expired : skipped;
      for (int offset = 0; offset < 60; offset++) {
        times[offset] += offset >= from && offset < until ? 1 : 0;
        kind[offset] |= offset >= lost && offset < lost + 5;
      }
      for (int reached : new int[] {(from + until) / 2, until, until}) {
        long since = run;
        states.add(
            () ->
                add(
                    joined,
                    since,
                    a -> {
                      a.processed.add(row(from, reached));
                      (kind == expired ? a.expired : a.skipped).add(row(lost, lost + 5));
                    }));
      }
    }
    Collections.shuffle(states, random);
    states.forEach(Runnable::run);

    PartitionAccount account = joined.of("job").get(0).partitions().get(0);
    holds(account.processed(), n -> times[(int) n] > 0);
    holds(account.repeated(), n -> times[(int) n] > 1);
    holds(account.expired(), n -> times[(int) n] == 0 && expired[(int) n]);
    holds(account.skipped(), n -> times[(int) n] == 0 && !expired[(int) n] && skipped[(int) n]);
    assertThat(
            List.of(
                    account.processed(),
                    account.expired(),
                    account.skipped(),
                    account.unknown(),
                    account.waiting())
                .stream()
                .mapToLong(Ranges::size)
                .sum())
        .isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({
    "left, 25, [25 to 44], []",
    "left, 30, [30 to 44], []",
    "holding, 30, [], [30 to 44]",
    "holding, 45, [], []",
    "none, 25, [], [25 to 44]"
  })
  void aGapIsJudgedByHowTheRunBeforeItEnded(
      String end, long inFlightUntil, String skipped, String unexplained) {
    run(2, a -> a.processed.add(row(45, 50)));
    run(
        1,
        a -> {
          a.processed.add(row(10, 25));
          Map.of("left", a.left, "holding", a.holding)
              .getOrDefault(end, new ArrayList<>())
              .add(row(25, inFlightUntil));
        });

    assertThat(only().skipped()).hasToString(skipped);
    assertThat(only().unexplained()).hasToString(unexplained);
  }

  @ParameterizedTest
  @CsvSource({"true, [25 to 44]", "false, []"})
  void whatTheLedgerHadInFlightExplainsAGapUnlessThatRunToldOfItsEnd(
      boolean ended, String skipped) {
    run(
        1,
        a -> {
          a.processed.add(row(0, 25));
          (ended ? a.left : a.holding).add(row(25, 25));
        });
    run(
        2,
        a -> {
          a.processed.add(row(45, 50));
          a.inLedger.add(row(25, 60));
        });

    assertThat(only().skipped()).hasToString(skipped);
    assertThat(only().unexplained().isEmpty()).isTrue();
  }

  @Test
  void aMemberThatWasKilledInAGapKeepsItFromCountingAsSkipped() {
    run(
        1,
        a -> {
          a.processed.add(row(0, 25));
          a.left.add(row(25, 25));
        });
    run(2, a -> a.holding.add(row(25, 25)));
    run(3, a -> a.processed.add(row(45, 50)));

    assertThat(only().skipped().isEmpty()).isTrue();
    assertThat(only().unexplained()).hasToString("[25 to 44]");
  }

  @ParameterizedTest
  @CsvSource({"true, true, []", "false, false, []", "false, true, [25 to 44]"})
  void aStartAtTheEndIsALossOnlyForAJobThatHasLostItsOffsets(
      boolean chosen, boolean keeps, String skipped) {
    run(
        1,
        a -> {
          a.processed.add(row(0, 25));
          a.left.add(row(25, 25));
          a.keepsOffsets = keeps;
        });
    run(
        2,
        a -> {
          a.processed.add(row(45, 50));
          (chosen ? a.chosenStarts : a.resetStarts).add(List.of(0L, 45L));
        });

    assertThat(only().skipped()).hasToString(skipped);
    assertThat(only().unexplained().isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatWasCutOffNoLongerCountsAsProcessed(boolean oldestFirst) {
    Runnable before = () -> run(1, a -> a.processed.add(row(0, 50)));
    Runnable after =
        () ->
            run(
                5,
                a -> {
                  a.cuts.add(row(25, 5));
                  a.processed.add(row(25, 30));
                });
    (oldestFirst ? List.of(before, after) : List.of(after, before)).forEach(Runnable::run);

    assertThat(only().processed()).hasToString("[0 to 29]");
    assertThat(only().repeated().isEmpty()).isTrue();
  }

  @Test
  void theLedgersOrderOfTopicsCountsWhateverTheClocksSay() {
    run(
        9,
        a -> {
          a.topicId = "a";
          a.skipped.add(row(0, 50));
        });
    run(
        1,
        a -> {
          a.topicId = "b";
          a.formerTopicId = "a";
          a.recreatedAt = 1L;
          a.processed.add(row(30, 40));
        });

    assertThat(only().processed()).hasToString("[30 to 39]");
    assertThat(only().skipped()).hasToString("[0 to 29]");
    assertThat(accounts.of("job").get(0).formerTopicHadLoss()).isTrue();
  }

  private static void holds(Ranges ranges, LongPredicate offsets) {
    assertThat(
            ranges.list().stream()
                .flatMapToLong(r -> LongStream.range(r.from(), r.until()))
                .toArray())
        .isEqualTo(LongStream.range(0, 60).filter(offsets).toArray());
  }

  private void run(long since, Consumer<HistorySnapshot> fill) {
    add(accounts, since, fill);
  }

  private static void add(Accounts to, long since, Consumer<HistorySnapshot> fill) {
    to.add("job", "run-" + since, "stream-0", Instant.ofEpochMilli(since), state(since, fill));
  }

  private PartitionAccount only() {
    return accounts.of("job").get(0).partitions().get(0);
  }
}
