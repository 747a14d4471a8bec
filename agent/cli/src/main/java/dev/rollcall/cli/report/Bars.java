package dev.rollcall.cli.report;

import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One topic of one stream, for {@code bars.html}: a bar per partition, all on one scale. */
final class Bars {
  private static final int MAX_BARS = 64;

  final List<String> kinds = Arrays.asList("read", "unknown", "expired", "skipped", "waiting");
  final String topic;
  final List<Row> rows = new ArrayList<>();
  final @Nullable String leftOut;

  Bars(String topic, Collection<OffsetCounts> partitions) {
    List<OffsetCounts> shown =
        partitions.stream()
            .sorted(
                Comparator.comparing((OffsetCounts counts) -> counts.isRead)
                    .thenComparing(counts -> -counts.unread()))
            .limit(MAX_BARS)
            .sorted(Comparator.comparing(counts -> counts.partition))
            .collect(Collectors.toList());
    double scale =
        shown.stream()
            .mapToDouble(counts -> counts.read + counts.unknown + counts.unread())
            .max()
            .orElse(0);
    for (OffsetCounts counts : shown) {
      Row row = new Row(counts.partition, counts.isRead);
      long[] byKind = {counts.read, counts.unknown, counts.expired, counts.skipped, counts.waiting};
      for (int kind = 0; kind < byKind.length; kind++) {
        row.numbers.add(Words.number(byKind[kind]));
        if (byKind[kind] > 0) {
          row.segments.add(new Segment(kinds.get(kind), byKind[kind] / scale));
        }
      }
      rows.add(row);
    }
    this.topic = topic;
    this.leftOut = worstOf(shown.size(), partitions.size(), "partition");
  }

  /** Null if all are shown. */
  static @Nullable String worstOf(int shown, int all, String noun) {
    return shown < all
        ? "These are the " + shown + " worst of " + Words.count(all, noun) + "."
        : null;
  }

  @RequiredArgsConstructor
  static final class Row {
    final int partition;
    final boolean isRead;
    final List<Segment> segments = new ArrayList<>();
    final List<String> numbers = new ArrayList<>();
  }

  /** A part of a bar. Its kind is a class in the style sheet. */
  static final class Segment {
    final String kind;
    final String percent;

    Segment(String kind, double share) {
      this.kind = kind;
      this.percent = String.format(Locale.ROOT, "%.2f", 100 * share);
    }
  }
}
