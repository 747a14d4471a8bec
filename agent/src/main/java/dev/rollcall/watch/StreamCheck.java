package dev.rollcall.watch;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.findings.Board;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.rules.Style;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One whole check of one stream. It runs on the background thread alone. */
final class StreamCheck {
  static final String VERDICT = "verdict";

  private final StreamWatch stream;
  private final Traits traits;
  private final Board board;
  private final Siblings siblings;
  private final Map<Partition, Long> logStarts = new HashMap<>();
  private Map<String, Map<Integer, Long>> earlier = Collections.emptyMap();
  private @Nullable Set<String> namesAtStart;
  private Set<String> topics = Collections.emptySet();
  private Set<String> seenLastTime = Collections.emptySet();
  private int version;

  StreamCheck(StreamWatch stream, Siblings siblings) {
    this.stream = stream;
    this.traits = stream.traits;
    this.board = stream.board;
    this.siblings = siblings;
  }

  /** Notes what must be known before the cluster is asked, and returns the topics to ask about. */
  Set<String> prepare(Cluster cluster, Settings settings) throws IOException {
    Pattern pattern = traits.pattern;
    if (pattern != null && namesAtStart == null) {
      Set<String> names = new TreeSet<>(cluster.topicNames());
      names.removeIf(name -> !pattern.matcher(name).matches());
      namesAtStart = new HashSet<>(names);
      // A pattern leaves Kafka's own topics out, unless the job says otherwise.
      names.removeIf(name -> name.startsWith("__"));
      stream.holdings.subscribe(names);
    }
    version = stream.holdings.version();
    earlier = Partitions.byTopic(stream.reader.positions());
    topics = stream.holdings.topics();
    topics.removeIf(settings::excludes);
    stream.topics.keepOnly(topics);
    topics.forEach(topic -> stream.topics.get(topic).late.headStarts.checkBegins());
    return topics;
  }

  /** Returns false if something is open that should be tried again soon. */
  boolean run(Look look) throws IOException {
    Plan plan = new Plan(version);
    plan.replacesOverdue = stream.changes.areOverdue();
    Map<TopicWatch, TopicView> views = new LinkedHashMap<>();
    Set<String> absent = new TreeSet<>();
    for (String topic : topics) {
      TopicLayout layout = look.layout(topic);
      TopicWatch watch = stream.topics.get(topic);
      if (layout == null || (namesAtStart != null && !namesAtStart.contains(topic))) {
        watch.late.wasAbsent();
      }
      if (layout != null) {
        views.put(watch, new TopicView(look, traits, topic, layout, stream.holdings.copyOf(topic)));
      } else if (traits.pattern == null) {
        absent.add(topic);
      }
    }
    boolean done = checkPartitions(views, plan) && absent.isEmpty();
    tellOfAbsent(absent);
    stream.changes.offer(plan);
    if (!views.isEmpty()) {
      stream.changes.offer(stream.size.run(look, stream.reader.fetcher(), views));
      board.settle("settings", StreamFindings.badSettings(look.settings));
    }
    Census.take(views, stream.gauges, absent.isEmpty());
    boolean assigned = traits.style == Style.RECEIVER || stream.holdings.everAssigned();
    if (!board.isClear() || !plan.isEmpty()) {
      board.settle(VERDICT, Collections.emptyList());
    } else if (done && assigned && !views.isEmpty() && stream.isSettled(version)) {
      board.settle(VERDICT, StreamFindings.ok(views.values(), look.settings));
    }
    return done;
  }

  void failed(String why) {
    topics.forEach(topic -> stream.topics.get(topic).missedItsStart());
    stream.cannot("cluster", StreamFindings.unanswered(stream.holdings.topics(), why));
  }

  /** Whether retention has moved the start of one of these partitions since the last answer. */
  boolean logStartMoved(Cluster cluster, Set<Partition> partitions) throws IOException {
    boolean moved = false;
    for (Map.Entry<Partition, Bounds> log : cluster.bounds(partitions).entrySet()) {
      Long before = logStarts.put(log.getKey(), log.getValue().start());
      moved |= log.getValue().start() != (before == null ? 0 : before);
    }
    logStarts.keySet().retainAll(partitions);
    return moved;
  }

  /** A broker that has just started shows no topics for a moment, so a known one gets two looks. */
  private void tellOfAbsent(Set<String> absent) {
    Set<String> told = new TreeSet<>(absent);
    told.removeAll(seenLastTime);
    board.settle("cluster", told.isEmpty() ? null : StreamFindings.absent(told));
    seenLastTime = new HashSet<>(topics);
    seenLastTime.removeAll(absent);
  }

  private boolean checkPartitions(Map<TopicWatch, TopicView> views, Plan plan) throws IOException {
    Map<String, Map<Integer, Long>> positions = Partitions.byTopic(stream.reader.positions());
    boolean done = true;
    for (Map.Entry<TopicWatch, TopicView> each : views.entrySet()) {
      TopicView view = each.getValue();
      view.offsets.putAll(positions.getOrDefault(view.topic, Collections.emptyMap()));
      view.offsets.keySet().retainAll(view.holding.held());
      Family family =
          siblings.familyOf(stream.holdings, traits, view.topic, view.settings.timeoutMillis());
      Map<Integer, Long> before = earlier.getOrDefault(view.topic, Collections.emptyMap());
      done &= each.getKey().check(view, family, before, plan);
    }
    return done;
  }
}
