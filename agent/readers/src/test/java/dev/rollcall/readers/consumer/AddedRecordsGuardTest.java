package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The consumer stays before an added partition's first records until the job takes them. */
class AddedRecordsGuardTest {
  private static final Partition OWN = new Partition("orders", 0);
  private static final Partition ADDED = new Partition("orders", 3);
  private static final Map<Partition, OffsetRange> RETURNED =
      Map.of(OWN, new OffsetRange(10, 20), ADDED, new OffsetRange(5, 7));

  private final Map<Partition, Long> positions = new HashMap<>();
  private final Set<Object> paused = new HashSet<>();
  private final ConsumedRanges consumedRanges = new ConsumedRanges();
  private final AddedRecordsGuard guard = new AddedRecordsGuard(consumer(), consumedRanges);

  @Test
  void onlyAnUnprovenPartitionsRecordsCallForATrial() {
    assertThat(guard.calledFor(RETURNED)).isNull();
    guard.unproven.add(ADDED);
    assertThat(guard.calledFor(Map.of(OWN, new OffsetRange(10, 20)))).isNull();
    assertThat(guard.calledFor(RETURNED).ranges).containsOnlyKeys(ADDED);
    assertThat(positions).isEmpty();
  }

  @Test
  void aCommitPassesTheRecordsOnlyAfterTheLastOne() {
    Iterator<String> records = begin().get(ADDED).iterator();
    records.next();
    records.next();
    guard.passFinished();
    assertThat(positions).isEqualTo(Map.of(ADDED, 5L));
    assertThat(records.hasNext()).isFalse();
    guard.passFinished();
    assertPassed();
  }

  @Test
  void aJobThatAsksOnlyForItsOwnHasRefused() {
    assertThat(begin().get(OWN)).containsExactly("own");
    assertThat(guard.judge(0)).isTrue();
    assertThat(positions).containsEntry(ADDED, 5L);
  }

  @Test
  void anotherThreadMayTakeThemLater() {
    Map<Partition, List<String>> result = begin();
    assertThat(guard.judge(0)).isFalse();
    assertThat(paused).containsExactly(ADDED);
    assertThat(new ArrayList<>(result.get(ADDED))).containsExactly("first", "last");
    assertThat(guard.judge(1)).isFalse();
    assertPassed();
  }

  @Test
  void recordsThatNobodyTakesForAMinuteAreRefused() {
    begin();
    assertThat(guard.judge(1_000)).isFalse();
    assertThat(guard.judge(60_999)).isFalse();
    assertThat(guard.judge(61_000)).isTrue();
    assertThat(positions).containsEntry(ADDED, 5L);
  }

  @Test
  void aCancelledTrialIsHeldAgain() {
    begin();
    guard.judge(0);
    guard.cancel(ADDED);
    assertThat(paused).isEmpty();
    assertThat(guard.areOpen()).isFalse();
    assertThat(guard.calledFor(RETURNED)).isNotNull();
  }

  @Test
  void noOffsetPassesARecordThatWasNotLookedAtEvenAfterTheTakeBack() {
    Iterator<String> records = begin().get(ADDED).iterator();
    assertThat(guard.seenUpTo(ADDED, 8)).isEqualTo(5);
    records.next();
    guard.end(ADDED);

    assertThat(guard.seenUpTo(ADDED, 6)).isEqualTo(6);
    assertThat(guard.seenUpTo(ADDED, 8)).isEqualTo(6);
    assertThat(guard.seenUpTo(OWN, 20)).isEqualTo(20);

    guard.knownToTheJob(ADDED);
    assertThat(guard.seenUpTo(ADDED, 8)).isEqualTo(8);
  }

  @Test
  void aSeekBackProvesNothingUnlessTheJobHasLookedAtARecord() {
    begin();
    guard.seeking(ADDED, 5);
    assertThat(guard.seenUpTo(ADDED, 8)).isEqualTo(5);

    begin().get(OWN);
    guard.seeking(ADDED, 5);
    assertThat(guard.judge(0)).isTrue();

    begin().get(ADDED).get(0);
    guard.seeking(ADDED, 5);
    assertThat(guard.calledFor(RETURNED)).isNull();
  }

  @Test
  void aSeekPastTheRecordsMayBeCommitted() {
    begin();
    guard.seeking(ADDED, 8);

    assertThat(guard.seenUpTo(ADDED, 8)).isEqualTo(8);
  }

  private Map<Partition, List<String>> begin() {
    guard.unproven.add(ADDED);
    WatchedPoll watchedPoll = guard.calledFor(RETURNED);
    guard.begin(watchedPoll);
    return watchedPoll.watch(
        Map.of(OWN, List.of("own"), ADDED, List.of("first", "last")),
        key -> key,
        record -> record.equals("first") ? 5 : 6);
  }

  private void assertPassed() {
    assertThat(positions).isEqualTo(Map.of(ADDED, 8L));
    assertThat(paused).isEmpty();
    assertThat(guard.areOpen()).isFalse();
    assertThat(guard.unproven).isEmpty();
    consumedRanges.confirm();
    assertThat(consumedRanges.drain()).containsOnlyKeys(ADDED);
  }

  private ConsumerControl consumer() {
    return (ConsumerControl)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ConsumerControl.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  // A marker follows the last record.
                  case "positions" -> Map.of(ADDED, 8L);
                  case "seek" -> positions.put((Partition) arguments[0], (Long) arguments[1]);
                  case "pause" -> paused.addAll((Collection<?>) arguments[0]);
                  case "resume" -> paused.removeAll((Collection<?>) arguments[0]);
                  default -> throw new AssertionError(method);
                });
  }
}
