package dev.rollcall.store.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.store.findings.FleetBacklog.Write;
import java.io.IOException;
import java.time.Instant;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FleetBacklogTest {
  private static final Instant TIME = Instant.EPOCH;
  private static final Origin STREAM = new Origin("billing", "stream-0", null);

  private final FleetBacklog backlog = new FleetBacklog();

  private boolean end(String job, long now, boolean troubled) {
    return backlog.apply(
        new Origin(job, "consumer", null),
        TIME,
        now,
        stream -> {
          if (troubled) {
            stream.found(Finding.of(Code.PARTITIONS_UNREAD, "t", "Unread.").build(), TIME);
          }
          stream.closed(TIME);
          return true;
        });
  }

  private void writeAt(long now) {
    backlog.finished(backlog.take(now, false), true, now);
  }

  @Test
  void newsGoesOutWithinASecondAndProgressOnceAMinute() {
    backlog.apply(STREAM, TIME, 0, stream -> true);
    writeAt(0);
    backlog.apply(STREAM, TIME, 10, stream -> false);
    assertThat(backlog.dueAt()).isEqualTo(60_000);
    backlog.apply(STREAM, TIME, 20, stream -> true);
    assertThat(backlog.dueAt()).isEqualTo(1_000);
  }

  @Test
  void lastWordsDoNotWaitAndAreSaidOnce() {
    backlog.apply(STREAM, TIME, 0, stream -> true);
    writeAt(0);
    backlog.apply(STREAM, TIME, 10, stream -> false);

    assertThat(backlog.take(11, false)).isNull();
    assertThat(backlog.take(11, true)).isNotNull();
    assertThat(backlog.take(11, true)).isNull();
  }

  @Test
  void endedStreamIsKeptUntilItIsWritten() {
    end("billing", 0, false);
    backlog.finished(backlog.take(0, false), false, 0);
    assertThat(backlog.hasStreams()).isTrue();

    writeAt(1_000);

    assertThat(backlog.hasStreams()).isFalse();
    assertThat(backlog.dueAt()).isEqualTo(FleetBacklog.NEVER);
  }

  @Test
  void streamThatEndsDuringAWriteIsWrittenAgain() {
    backlog.apply(STREAM, TIME, 0, stream -> true);
    Write write = backlog.take(0, false);
    backlog.apply(
        STREAM,
        TIME,
        1,
        stream -> {
          stream.closed(TIME);
          return true;
        });
    backlog.finished(write, true, 2);

    assertThat(backlog.take(1_000, false).streams).singleElement().matches(LiveStream::hasEnded);
  }

  @Test
  void outageKeepsABoundedNumberOfEndedStreamsAndThoseInTroubleFirst() {
    end("billing", 0, true);
    for (int stream = 0; stream < 3 * FleetBacklog.MAX_ENDED; stream++) {
      end("billing", 0, false);
    }

    assertThat(backlog.take(0, false).streams)
        .hasSize(FleetBacklog.MAX_ENDED)
        .anyMatch(LiveStream::hasTrouble);
  }

  @Test
  void endedStreamThatIsDroppedUnwrittenLeavesATrace() throws IOException {
    for (int stream = 0; stream < FleetBacklog.MAX_ENDED; stream++) {
      end("billing", 0, true);
    }
    assertThat(backlog.take(0, true).traces.lines("billing")).isEmpty();

    end("billing", 0, true);

    assertThat(backlog.take(0, true).traces.lines("billing"))
        .singleElement()
        .asString()
        .contains("\"dropped\"", "Streams ended faster");
  }

  @Test
  void madeUpJobNamesAreBounded() throws IOException {
    for (int job = 0; job < FleetBacklog.MAX_JOBS; job++) {
      assertThat(end("job-" + job, 0, false)).isTrue();
    }

    assertThat(end("one more", 0, false)).isFalse();
    assertThat(end("job-0", 0, false)).isTrue();
    assertThat(backlog.take(0, true).traces.lines("job-0"))
        .singleElement()
        .asString()
        .contains("more than 100 job names");
  }

  @Property(tries = 30, seed = "1")
  void noRushOfEventsExceedsTheRateOrIsLeftUnwritten(@ForAll long seed) {
    Random random = new Random(seed);
    long now = 0;
    int writes = 0;
    for (int event = 0; event < 500 || backlog.hasChanges(); event++) {
      now += random.nextInt(2_000);
      if (event < 500) {
        end("job-" + random.nextInt(5), now, random.nextBoolean());
      }
      for (Write write = backlog.take(now, false);
          write != null;
          write = backlog.take(now, false)) {
        backlog.finished(write, random.nextInt(4) > 0, now);
        writes++;
      }
      assertThat((long) writes)
          .isLessThanOrEqualTo(FleetBacklog.BURST + now / FleetBacklog.SPACING_MILLIS);
    }
    assertThat(backlog.hasStreams()).isFalse();
  }
}
