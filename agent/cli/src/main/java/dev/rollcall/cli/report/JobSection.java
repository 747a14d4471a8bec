package dev.rollcall.cli.report;

import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.core.lag.LagWords;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One job, for its row in {@code page.html} and for {@code job.html}. */
@RequiredArgsConstructor
final class JobSection {
  private static final int MAX_STREAMS = 20;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A word with a value, an option or a dotted name, without the sentence's own punctuation. */
  private static final Pattern SETTING =
      Pattern.compile("(?<!\\S)(?=--[a-z]|-D|[a-z]++\\.[a-z]|[^\\s=]++=)\\S*[^\\s.,;:]");

  final JobStatus job;
  private final Overview overview;
  final int rank;

  Health health() {
    return overview.healthOf(job);
  }

  List<String> atRisk() {
    RecordsAtRisk atRisk = overview.atRiskOf(job);
    return Stream.of(atRisk.unread, atRisk.expired, atRisk.skipped)
        .map(count -> Words.number(count.longValue()))
        .collect(Collectors.toList());
  }

  String codes() {
    return String.join(" ", job.codes());
  }

  String lastHeard() {
    return TIME.format(job.lastHeard());
  }

  Set<String> whyOutdated() {
    return overview.whyOutdated(job);
  }

  Iterator<StreamSection> streams() {
    return job.streams().stream()
        .limit(MAX_STREAMS)
        .map(stream -> new StreamSection(stream, overview.accounts))
        .iterator();
  }

  @Nullable String streamsLeftOut() {
    return Bars.worstOf(MAX_STREAMS, job.streams().size(), "stream");
  }

  @Nullable String pastCount() {
    return job.past().isEmpty() ? null : Words.number(job.pastCount());
  }

  Iterator<FindingSection> past() {
    return job.past().stream().map(found -> new FindingSection(found, false)).iterator();
  }

  @Nullable String pastLeftOut() {
    return job.pastCount() > job.past().size()
        ? "These are the newest " + job.past().size() + "."
        : null;
  }

  @RequiredArgsConstructor
  static final class StreamSection {
    final StreamStatus stream;
    private final Accounts accounts;

    String heard() {
      return (stream.hasEnded() ? "not watched since " : "last heard of ")
          + TIME.format(stream.last);
    }

    List<FindingSection> standing() {
      return stream.standing().stream()
          .map(found -> new FindingSection(found, Health.of(stream) == Health.REPAIRED))
          .collect(Collectors.toList());
    }

    Iterator<Bars> bars() {
      return OffsetCounts.of(stream, accounts).entrySet().stream()
          .map(each -> new Bars(each.getKey(), each.getValue()))
          .iterator();
    }

    List<String> lags() {
      List<String> lags = new ArrayList<>();
      StreamSnapshot state = stream.state();
      for (TopicSnapshot topic :
          state == null ? Collections.<TopicSnapshot>emptyList() : state.topics) {
        List<String> sentences = LagWords.sentences(topic.lag, stream.stateTime().toEpochMilli());
        if (!sentences.isEmpty()) {
          lags.add(
              topic.topic
                  + " at "
                  + TIME.format(stream.stateTime())
                  + ": "
                  + String.join(" ", sentences));
        }
      }
      return lags;
    }
  }

  @RequiredArgsConstructor
  static final class FindingSection {
    final FindingsLine found;
    private final boolean hasRepaired;

    Health health() {
      return hasRepaired && Health.isRepair(found) ? Health.REPAIRED : Health.of(found);
    }

    String time() {
      return TIME.format(found.time);
    }

    List<Piece> message() {
      return piecesOf(found.message);
    }

    boolean hasFix() {
      return !found.fix.isEmpty();
    }

    List<Piece> fix() {
      return piecesOf(found.fix);
    }

    /** So that no setting breaks across lines, and each can be copied. */
    private static List<Piece> piecesOf(String sentences) {
      List<Piece> pieces = new ArrayList<>();
      int from = 0;
      for (Matcher setting = SETTING.matcher(sentences); setting.find(); from = setting.end()) {
        pieces.add(new Piece(sentences.substring(from, setting.start()), setting.group()));
      }
      pieces.add(new Piece(sentences.substring(from), null));
      return pieces;
    }
  }

  /** Some words, and the setting that follows them. */
  @RequiredArgsConstructor
  static final class Piece {
    final String words;
    final @Nullable String setting;
  }
}
