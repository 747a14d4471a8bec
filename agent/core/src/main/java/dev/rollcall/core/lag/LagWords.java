package dev.rollcall.core.lag;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Times;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The words for a lag, in findings, in {@code check} and on the page. */
public final class LagWords {
  private LagWords() {}

  /** All that is known, and why the rest is not. */
  public static List<String> sentences(LagSnapshot lag, long now) {
    List<String> sentences = ofWaiting(lag, now);
    sentences.addAll(ofLost(lag));
    return sentences;
  }

  /** Adds the times to a finding about records that wait or have expired, and to no other. */
  public static Finding amend(Finding finding, LagSnapshot lag, long now) {
    List<String> sentences = new ArrayList<>();
    Map<String, Long> numbers = new LinkedHashMap<>();
    if (finding.code() == Code.RECORDS_EXPIRED) {
      sentences.addAll(ofLost(lag));
      if (sentences.isEmpty() && LagRules.NO_TIMESTAMPS.equals(lag.unknownBecause)) {
        sentences.add("The topic's records have no timestamps to tell when they were written.");
      }
      numbers.put("lostFrom", lag.lostFrom);
      numbers.put("lostUntil", lag.lostUntil);
      numbers.values().removeIf(value -> value == null);
    } else if (isAboutWaiting(finding.code()) && !LagRules.NOT_SEEN.equals(lag.unknownBecause)) {
      // That finding outlasts the backlog, and its text would then tell of records that were read.
      if (finding.code() != Code.PARTITIONS_ADDED) {
        sentences.addAll(ofWaiting(lag, now));
      }
      numbers.putAll(numbers(lag));
    }
    return sentences.isEmpty() && numbers.isEmpty()
        ? finding
        : finding.amended(String.join(" ", sentences), numbers);
  }

  public static List<String> ofLost(LagSnapshot lag) {
    List<String> sentences = new ArrayList<>();
    Long from = lag.lostFrom;
    Long until = lag.lostUntil;
    if (until != null) {
      String start = from == null ? "no later than " : "between " + Times.moment(from) + " and ";
      sentences.add("What expired was written " + start + Times.moment(until) + ".");
    }
    return sentences;
  }

  public static List<String> ofWaiting(LagSnapshot lag, long now) {
    List<String> sentences = new ArrayList<>();
    if (lag.oldestUnreadAt != null) {
      String age = "The oldest unread record is " + Times.duration(now - lag.oldestUnreadAt);
      sentences.add(age + " old" + expiry(lag, now) + ".");
    }
    if (lag.unknownBecause != null) {
      sentences.add(lag.unknownBecause);
    }
    if (lag.catchUpMillis != null && lag.catchUpMillis >= 1_000) {
      sentences.add("Catching up takes about " + Times.duration(lag.catchUpMillis) + " more.");
    } else if (Boolean.FALSE.equals(lag.gaining)) {
      sentences.add("The job is not catching up.");
    }
    return sentences;
  }

  static Map<String, Long> numbers(LagSnapshot lag) {
    Map<String, Long> numbers = new LinkedHashMap<>();
    if (lag.oldestUnreadAt != null) {
      numbers.put("oldestUnreadAt", lag.oldestUnreadAt);
    }
    if (lag.expiresAt != null) {
      numbers.put("expiresAt", lag.expiresAt);
    }
    if (lag.catchUpMillis != null) {
      numbers.put("catchUpMillis", lag.catchUpMillis);
    }
    return numbers;
  }

  public static boolean isAboutWaiting(Code code) {
    return code == Code.PARTITIONS_UNREAD || code == Code.PARTITIONS_ADDED;
  }

  private static String expiry(LagSnapshot lag, long now) {
    Long at = lag.expiresAt;
    if (at == null) {
      return "";
    }
    return at <= now
        ? ", and retention may delete it at any moment"
        : ", and retention may delete it in "
            + Times.duration(at - now)
            + ", at "
            + Times.moment(at);
  }
}
