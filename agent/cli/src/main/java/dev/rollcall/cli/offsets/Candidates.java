package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.ColumnChoice.Role;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.commons.io.function.IOSupplier;

/** The ways in which a text can be read, each as an option that has been tried on it. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class Candidates {
  private static final int MOST = 8;

  private final List<String> options = new ArrayList<>();
  private final Set<Object> results = new HashSet<>();
  private final String text;
  private final Export whole;

  /** Its message is a clause. */
  public static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    /** Each with the first offsets that it would read. */
    public final String[] options;

    private Refusal(String clause, String[] options) {
      super(clause);
      this.options = options;
    }
  }

  /** Pieces of one path may be of several jobs or times, so the last are offered apart too. */
  Candidates addPaths(EmbeddedOffsets embedded) {
    embedded.found.forEach(
        (path, pieces) -> {
          add(whole.choice.asOption() + "in=" + path, () -> embedded.read(path));
          for (int number = pieces.size(); number > Math.max(0, pieces.size() - 3); number--) {
            String one = path + ":" + number;
            add(whole.choice.asOption() + "in=" + one, () -> embedded.read(one));
          }
        });
    return this;
  }

  /** Of the columns with numbers, one that starts with 0 is the likeliest for partitions. */
  Candidates addColumns() {
    List<String> words = new ArrayList<>(whole.firstRow.keySet());
    List<String> numbers = new ArrayList<>(words);
    numbers.removeIf(name -> !Numbers.looksLikeOne(whole.firstRow.getOrDefault(name, "")));
    words.removeAll(numbers);
    List<String> partitions = named(Role.PARTITION, numbers);
    partitions.sort(Comparator.comparing(name -> !"0".equals(whole.firstRow.get(name))));
    List<String> topics = named(Role.TOPIC, words);
    if (whole.firstRow.containsValue(whole.topic)) {
      topics.removeIf(name -> !Objects.equals(whole.topic, whole.firstRow.get(name)));
    } else {
      topics.add("none");
    }
    for (String partition : first(3, partitions)) {
      for (String offset : first(MOST, numbers)) {
        for (String topic : first(5, topics)) {
          String option = "partition=" + partition + ",offset=" + offset + ",topic=" + topic;
          addColumns(option);
          first(3, words).forEach(job -> addColumns(option + ",job=" + job));
        }
      }
    }
    return this;
  }

  IOException refusal(String clause) {
    boolean isTable = options.isEmpty() && !whole.firstRow.isEmpty() && whole.jobs().isEmpty();
    return new Refusal(
        isTable ? clause + " (give --topic, and " + ColumnChoice.EXAMPLE + ")" : clause,
        options.toArray(new String[0]));
  }

  private void addColumns(String option) {
    add(
        option,
        () -> {
          Export export =
              ExportParser.readWhole(
                  text,
                  new Export(
                      whole.topic, ColumnChoice.parse(option).withLastRead(whole.choice.lastRead)));
          IntSummaryStatistics partitions =
              export.jobs().stream()
                  .flatMap(job -> job.offsets().keySet().stream())
                  .mapToInt(Partition::number)
                  .summaryStatistics();
          if (partitions.getMax() > 4 * partitions.getCount()) {
            throw new IOException("these are too far apart for partitions");
          }
          return export;
        });
  }

  private void add(String option, IOSupplier<Export> reading) {
    try {
      Export export = options.size() < MOST ? reading.get() : null;
      if (export != null
          && export.hasTopic()
          && results.add(
              export.jobs().stream().map(StoredOffsets::offsets).collect(Collectors.toList()))) {
        StringJoiner shown =
            new StringJoiner(
                ", ",
                " (",
                export.jobs().size() > 1 ? ", in " + export.jobs().size() + " jobs)" : ")");
        export.jobs().stream()
            .flatMap(job -> job.offsets().entrySet().stream())
            .limit(2)
            .forEach(
                each ->
                    shown.add(
                        each.getKey().topic()
                            + "-"
                            + each.getKey().number()
                            + " at "
                            + each.getValue()));
        options.add("--columns " + option + shown);
      }
    } catch (IOException unusable) {
      // It is no candidate.
    }
  }

  private static List<String> first(int most, List<String> columns) {
    return columns.subList(0, Math.min(most, columns.size()));
  }

  /** The columns with a name that the role goes by, or all if there is none. */
  private static List<String> named(Role role, List<String> columns) {
    List<String> named = new ArrayList<>(columns);
    named.removeIf(name -> !Columns.isNameOf(role, name));
    return named.isEmpty() ? new ArrayList<>(columns) : named;
  }
}
