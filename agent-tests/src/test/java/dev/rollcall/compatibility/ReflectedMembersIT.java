package dev.rollcall.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.BareJars;
import dev.rollcall.harness.Library;
import dev.rollcall.harness.Project;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds {@code reflected-members.txt} against each release's classes, and against the source. */
class ReflectedMembersIT {
  private static final Path TABLE =
      Project.ROOT.resolve("agent-tests/src/test/resources/reflected-members.txt");

  /** A call on {@code Reflect} whose second argument is a plain name. */
  private static final Pattern NAME_IN_SOURCE =
      Pattern.compile(
          "Reflect\\.\\w+\\((?=(?:[^(),;]|\\((?:[^()]|\\([^()]*\\))*\\))++,\\s*\"(\\w+)\")");

  private record Row(Library library, String type, String members, String releases) {
    boolean isExpectedIn(String release) {
      Version version = Version.parse(release);
      return Stream.of(releases.split(","))
          .map(range -> range.split("\\.\\.", -1))
          .anyMatch(
              ends ->
                  (ends[0].isEmpty() || version.compareTo(Version.parse(ends[0])) >= 0)
                      && (ends[1].isEmpty() || version.compareTo(Version.parse(ends[1])) < 0));
    }

    boolean isIn(ClassFiles classes) {
      Pattern pattern =
          Pattern.compile(Pattern.quote(members).replace("|", "\\E|\\Q").replace("*", "\\E.*\\Q"));
      return classes.members((library.root() + type).replace('.', '/')).stream()
          .anyMatch(pattern.asMatchPredicate());
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachMemberIsInTheReleasesThatTheTableSays(Library library) throws IOException {
    List<Row> rows = table().stream().filter(row -> row.library == library).toList();
    Map<Row, List<String>> faults = new LinkedHashMap<>();
    for (String release : library.releases()) {
      try (ClassFiles classes = new ClassFiles(BareJars.of(library, release))) {
        for (Row row : rows) {
          boolean expected = row.isExpectedIn(release);
          if (row.isIn(classes) != expected) {
            faults
                .computeIfAbsent(row, any -> new ArrayList<>())
                .add((expected ? "not in " : "also in ") + release);
          }
        }
      }
    }

    assertThat(rows).isNotEmpty();
    assertThat(faults).isEmpty();
  }

  @Test
  void theTableHasEachNameThatTheSourceReflectsOn() throws IOException {
    Set<String> listed = new HashSet<>();
    table().forEach(row -> listed.addAll(List.of(row.members.split("\\W+"))));
    Set<String> used = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Project.ROOT.resolve("agent"))) {
      for (Path file : files.filter(ReflectedMembersIT::isSource).toList()) {
        NAME_IN_SOURCE
            .matcher(Files.readString(file))
            .results()
            .forEach(call -> used.add(call.group(1)));
      }
    }

    assertThat(used).isNotEmpty();
    assertThat(used).filteredOn(name -> !listed.contains(name)).as("not in " + TABLE).isEmpty();
  }

  private static List<Row> table() throws IOException {
    List<Row> rows = new ArrayList<>();
    Library library = null;
    for (String line : Files.readAllLines(TABLE)) {
      List<String> words = List.of(line.replaceAll("#.*", "").trim().split("\\s+"));
      if (line.startsWith("[")) {
        library = Library.valueOf(words.get(0).replaceAll("\\W", ""));
      }
      for (String members : words.stream().skip(2).toList()) {
        rows.add(new Row(library, words.get(1), members, words.get(0)));
      }
    }
    return rows;
  }

  private static boolean isSource(Path file) {
    return file.toString().matches(".*/src/main/java/.*\\.java");
  }
}
