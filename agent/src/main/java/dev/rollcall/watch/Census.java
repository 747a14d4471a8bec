package dev.rollcall.watch;

import dev.rollcall.findings.Gauges;
import dev.rollcall.findings.Gauges.Gauge;
import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.Style;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/** Sums a check's partition numbers into the stream's gauges. */
final class Census {
  private Census() {}

  static void take(Map<TopicWatch, TopicView> views, Gauges gauges, boolean wholeCheck) {
    Map<Gauge, Long> sums = new EnumMap<>(Gauge.class);
    views.forEach(
        (watch, view) -> {
          boolean receiver = view.traits.style == Style.RECEIVER;
          long read = receiver ? view.layout.count() : view.holding.held().size();
          long added = (long) view.holding.added.size() + watch.late.rewoundCount();
          sums.merge(Gauge.PARTITIONS_KNOWN, (long) view.layout.count(), Long::sum);
          sums.merge(Gauge.PARTITIONS_READ, read, Long::sum);
          sums.merge(Gauge.PARTITIONS_ADDED, added, Long::sum);
          sums.merge(Gauge.PARTITIONS_UNREAD, (long) view.unread.size(), Long::sum);
          sums.merge(Gauge.BACKLOG, backlog(watch, view), Long::sum);
          sums.merge(Gauge.EXPIRED, watch.expiredInAll(), Long::sum);
        });
    sums.forEach(gauges::set);
    if (wholeCheck) {
      gauges.set(Gauge.LAST_GOOD_CHECK, System.currentTimeMillis());
    }
  }

  private static long backlog(TopicWatch watch, TopicView view) {
    Set<Integer> behind = watch.progress.catchingUp();
    behind.addAll(view.unread);
    return view.states().stream()
        .filter(state -> behind.contains(state.partition().number()))
        .mapToLong(PartitionState::waiting)
        .sum();
  }
}
