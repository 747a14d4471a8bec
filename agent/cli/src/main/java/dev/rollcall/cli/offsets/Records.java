package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.ColumnChoice.Role;
import dev.rollcall.cli.offsets.StoredOffsets.Form;
import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Sorts the rows of a table by job, however the table was printed. */
@RequiredArgsConstructor
final class Records {
  /** Kafka's tools have had three marks for "no commit". */
  private static final Pattern NO_COMMIT = Pattern.compile("(?i)-|unknown|-1");

  /** Columns that differ between two saves of one job. */
  private static final Pattern OF_ONE_SAVE =
      Pattern.compile("id|lag|logsize|ts|.*(time|date|edat|offset|batch|version|seq|epoch).*");

  final Export export;
  private final Function<String, Form> formOfJob;
  private final Map<List<Object>, List<String>> firstRows = new HashMap<>();
  private final Map<List<String>, Optional<Columns>> headers = new HashMap<>();
  private @Nullable Boolean namesJobs;

  /** Returns the row's partition, or null if it gives no offset. */
  @Nullable Partition add(Columns columns, List<String> cells, Key outer, String place)
      throws IOException {
    boolean commits = columns.listsCommits();
    if (commits && cells.get(columns.partition).equals("-")) {
      // A member that has no partition.
      return null;
    }
    String name = Export.nameOf(outer.job(), jobOf(columns, cells, place));
    StoredOffsets job =
        export.job(name, commits ? Kind.COMMITS : Kind.STORE, formOfJob.apply(name));
    String topic =
        export.topicOr(columns.topic == Columns.ABSENT ? outer.topic() : cells.get(columns.topic));
    String offset = cells.get(columns.offset);
    if (commits && NO_COMMIT.matcher(offset).matches()) {
      job.addTopic(topic, place);
      return null;
    }
    List<String> first =
        firstRows.putIfAbsent(Arrays.asList(name, topic, cells.get(columns.partition)), cells);
    export.repeatsPartitions = first != null;
    Partition partition = job.add(topic, cells.get(columns.partition), offset, place);
    if (first != null && export.choice.of(Role.JOB) == null) {
      requireOneJob(columns, first, cells, place);
    }
    return partition;
  }

  /** For a row that names its own columns. Null if they are not those of offsets. */
  @Nullable Columns columnsOf(List<String> names, String place) throws IOException {
    if (!headers.containsKey(names)) {
      headers.put(
          new ArrayList<>(names), Optional.ofNullable(Columns.byName(names, export.choice, place)));
    }
    return Objects.requireNonNull(headers.get(names)).orElse(null);
  }

  private String jobOf(Columns columns, List<String> cells, String place) throws IOException {
    String name = columns.job == Columns.ABSENT ? "" : cells.get(columns.job);
    if (namesJobs != null && namesJobs == name.isEmpty()) {
      throw new IOException(
          "only some rows up to "
              + place
              + " name their job (if it is one, add job=none to --columns)");
    }
    namesJobs = !name.isEmpty();
    return name;
  }

  /** Two jobs that have both caught up have the same offsets, under a column of any name. */
  private static void requireOneJob(
      Columns columns, List<String> first, List<String> again, String place) throws IOException {
    int width = Math.min(columns.names.size(), Math.min(first.size(), again.size()));
    for (int column = 0; column < width; column++) {
      if (column != columns.partition
          && column != columns.offset
          && !first.get(column).equals(again.get(column))
          && !OF_ONE_SAVE.matcher(columns.names.get(column)).matches()) {
        throw new IOException(
            place + " repeats a partition with another " + columns.names.get(column));
      }
    }
  }
}
