package dev.rollcall.core.lag;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * When one partition's offsets were written. The log's ends at the last few checks tell that for a
 * reader that keeps up. Only further back does it take a look at a record.
 */
final class PartitionTimes {
  private static final int MAX_LOOKS = 4;

  /** Between two checks that lie more spans apart, too much may have happened to estimate. */
  private static final int WIDEST_IN_SPANS = 4;

  /** The oldest first. Only that one is older than a span. */
  private final List<Mark> marks = new ArrayList<>();

  private final NavigableMap<Long, Look> looks = new TreeMap<>();

  /** The last two looks at where the reader stood. */
  private @Nullable Look current;

  private @Nullable Look previous;
  private long triedAt;
  private int failedTries;

  /** The log's end and the reader's offset at a check. */
  @RequiredArgsConstructor
  private static final class Mark {
    final long at;
    final long end;
    final @Nullable Long offset;
  }

  @RequiredArgsConstructor
  private static final class Look {
    final long at;
    final long offset;
    final long end;
    final LogSample first;

    long age() {
      return at - first.firstTimestamp().orElse(at);
    }

    boolean metNoRecord() {
      return first.firstRecord().orElse(-1) >= end;
    }
  }

  void checked(long at, Bounds log, @Nullable Long offset, long span) {
    Mark last = marks.isEmpty() ? null : marks.get(marks.size() - 1);
    if (last == null || at - last.at >= span / 4) {
      marks.add(new Mark(at, log.end(), offset));
    }
  }

  /** Done when a question is asked, so that its answer is judged by the same marks. */
  void forgetMarks(long now, long span) {
    while (marks.size() > 1 && now - marks.get(1).at >= span) {
      marks.remove(0);
    }
  }

  /** The sample is null if the look failed. */
  void looked(long at, long offset, Bounds log, @Nullable LogSample first, boolean stoodThere) {
    triedAt = at;
    failedTries = first == null || !first.bytes().isPresent() ? failedTries + 1 : 0;
    if (first != null && failedTries == 0) {
      Look look = new Look(at, offset, log.end(), first);
      looks.put(offset, look);
      if (looks.size() > MAX_LOOKS) {
        looks.pollFirstEntry();
      }
      if (stoodThere) {
        standAt(look);
      }
    }
  }

  /** Whether the record at this offset was there a whole span ago. */
  boolean isBehind(long offset, long now, long span) {
    return !marks.isEmpty() && now - marks.get(0).at >= span && past(offset) < marks.get(0).end;
  }

  /** A record's time never changes, and a tenth of its age is exact enough for the next one's. */
  boolean isLookDue(long offset, long now, long longestPause) {
    Look known = looks.get(offset);
    if (known != null && !known.metNoRecord()) {
      return false;
    }
    if (failedTries > 0) {
      return failedTries == 1 || now - triedAt >= longestPause;
    }
    Look last = current;
    return last == null
        || offset < last.offset
        || last.metNoRecord()
        || now - triedAt
            >= Math.min(
                longestPause,
                last.first.firstTimestamp().isPresent() ? last.age() / 10 : longestPause);
  }

  boolean wasTried() {
    return triedAt > 0;
  }

  /** What is known of the first record from this offset on, or null if nothing is. */
  @Nullable LogSample first(long offset, Bounds log, long askedAt, long span) {
    Look exact = looks.get(offset);
    if (exact != null && (current == null || current.offset != offset)) {
      standAt(exact);
    }
    long next = past(offset);
    if (next >= log.end()) {
      return sample(OptionalLong.of(log.end()), OptionalLong.empty(), OptionalLong.empty());
    }
    boolean recent = !marks.isEmpty() && next >= marks.get(0).end;
    if (recent && (exact == null || exact.metNoRecord())) {
      current = null;
      previous = null;
      return estimate(next, new Mark(askedAt, log.end(), null), span);
    }
    Look look = current;
    if (look == null || look.offset > offset || look.metNoRecord()) {
      return null;
    }
    double bytesEach = (double) look.first.bytes().orElse(0) / (look.end - look.offset);
    return sample(
        OptionalLong.empty(),
        look.first.firstTimestamp(),
        OptionalLong.of((long) (bytesEach * log.waitingFrom(offset))));
  }

  /** Whether {@link #first} rests on a look, and so on the record's own timestamp. */
  boolean isLookedAt() {
    return current != null;
  }

  /** Whether the reader stands still, or its oldest unread record is getting no younger. */
  boolean losesGround(long offset, long now, long span) {
    boolean stalled =
        marks.stream()
            .anyMatch(mark -> now - mark.at >= span && Long.valueOf(offset).equals(mark.offset));
    return stalled || (current != null && previous != null && current.age() >= previous.age());
  }

  /** How many fewer offsets wait with each millisecond, or null if it is too early to tell. */
  @Nullable Double gainRate(long offset, Bounds log, long askedAt) {
    for (Mark mark : marks) {
      if (mark.offset != null && mark.at < askedAt) {
        return (double) ((offset - mark.offset) - (log.end() - mark.end)) / (askedAt - mark.at);
      }
    }
    return null;
  }

  /** The time of a record at or before this offset. */
  @Nullable Long writtenSince(long offset) {
    Map.Entry<Long, Look> before = looks.floorEntry(offset);
    OptionalLong time =
        before == null ? OptionalLong.empty() : before.getValue().first.firstTimestamp();
    return time.isPresent() ? (Long) time.getAsLong() : null;
  }

  /** The look at the first record that was seen at or after this offset. */
  @Nullable LogSample seenFrom(long offset) {
    Map.Entry<Long, Look> after = looks.ceilingEntry(offset);
    return after == null || after.getValue().metNoRecord() ? null : after.getValue().first;
  }

  /** Past the offsets that a look has shown to hold only transaction markers. */
  private long past(long offset) {
    Map.Entry<Long, Look> before = looks.floorEntry(offset);
    boolean empty = before != null && before.getValue().metNoRecord();
    return before != null && empty ? Math.max(offset, before.getValue().end) : offset;
  }

  private void standAt(Look look) {
    previous = current != null && current.offset < look.offset ? current : null;
    current = look;
  }

  /** As if records had come evenly between the two checks around this one. */
  private @Nullable LogSample estimate(long offset, Mark latest, long span) {
    Mark before = marks.get(0);
    Mark after = latest;
    for (Mark mark : marks) {
      if (mark.end > offset) {
        after = mark;
        break;
      }
      before = mark;
    }
    long width = after.at - before.at;
    long time = before.at + (long) ((offset + 0.5 - before.end) / (after.end - before.end) * width);
    return width > WIDEST_IN_SPANS * span
        ? null
        : sample(OptionalLong.empty(), OptionalLong.of(time), OptionalLong.empty());
  }

  private static LogSample sample(OptionalLong record, OptionalLong time, OptionalLong bytes) {
    return new LogSample(LogSample.Gaps.UNKNOWN, false, record, time, bytes);
  }
}
