package dev.rollcall.core.step;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one reader holds of one topic, and what is known around it, as steps may read it. */
public interface TopicView {
  ReaderView reader();

  String name();

  NavigableMap<Integer, ? extends PartitionView> held();

  /** The partitions that the job supplies, and that its share keeps from it. */
  NavigableMap<Integer, ? extends PartitionView> withheld();

  ProgressView progress();

  /** The latest answer that is believed, if there is one. */
  @Nullable TopicInfo known();

  /** Null until the topic's settings have been asked for. */
  @Nullable TopicLimits limits();

  /** Whether an answer about it by name has ever lacked it. */
  boolean wasAbsent();

  /** Why that answer lacks the group's commits, if they were asked for. */
  @Nullable String commitFailure();

  /** The step since which a decision has waited for the commits, or this one. */
  long commitsWantedSince();

  default ReaderSpec spec() {
    return reader().spec();
  }

  default ReaderType type() {
    return spec().readerType;
  }

  default Settings settings() {
    return reader().settings();
  }

  default @Nullable Share share() {
    return settings().shareOf(name());
  }

  default Partition partition(int number) {
    return new Partition(name(), number);
  }

  /** It throws if the reader does not hold it. */
  default PartitionView held(int number) {
    return Objects.requireNonNull(held().get(number));
  }

  /** All that show how the job chooses its starts. */
  default Map<Integer, PartitionView> heldOrWithheld() {
    Map<Integer, PartitionView> all = new HashMap<>(withheld());
    all.putAll(held());
    return all;
  }

  /** Null if the partition has no leader, or no answer is believed. */
  default @Nullable Bounds log(int number) {
    TopicInfo known = known();
    return known == null ? null : known.bounds.get(number);
  }

  default boolean hasCommits() {
    TopicInfo known = known();
    return known != null && known.hasCommitsOf(spec().group);
  }

  /** The group's, and none if they are not known. */
  default Map<Integer, Long> commits() {
    TopicInfo known = known();
    return known == null ? Collections.emptyMap() : known.commitsOf(spec().group);
  }

  /** Whether the job leaves it to the group's commits where its partitions start. */
  default boolean reliesOnCommits() {
    return heldOrWithheld().values().stream().allMatch(partition -> partition.choice() == null);
  }

  /** The next offsets that the reader will read, where they are known. */
  default Map<Integer, Long> positions() {
    Map<Integer, Long> positions = new TreeMap<>();
    held()
        .forEach(
            (number, partition) -> {
              Long position =
                  partition.position() != null ? partition.position() : partition.uncheckedStart();
              if (position != null) {
                positions.put(number, position);
              }
            });
    return positions;
  }
}
