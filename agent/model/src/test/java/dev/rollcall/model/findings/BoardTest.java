package dev.rollcall.model.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BoardTest {
  private final List<String> heard = new ArrayList<>();
  private final Board board =
      new Board(
          new Origin("job", "stream-0", null),
          new FindingSink() {
            @Override
            public void found(Origin origin, Finding finding) {
              heard.add(finding.message());
            }

            @Override
            public void resolved(Origin origin, Finding finding) {
              heard.add("no longer " + finding.message());
            }
          });

  private static Finding finding(Code code, String message) {
    return Finding.of(code, "orders", message).build();
  }

  @Test
  void aFindingIsRepeatedOnlyWhenItChangesOrReturns() {
    for (String message : Arrays.asList("a", "a", "b", null, null, "b")) {
      board.replace(message == null ? List.of() : List.of(finding(Code.LIMIT_UNKNOWN, message)));
    }

    assertThat(heard).containsExactly("a", "b", "no longer b", "b");
  }

  @Property(seed = "11", tries = 200)
  void textFromUsersStaysOnOneLineAndStartsNoLookUp(@ForAll String text) {
    assertThat(finding(Code.CHECK_FAILED, text + "\n${" + text).line())
        .doesNotContain("\n", "\r", "${");
  }

  @Test
  void partitionsAreWrittenAsRanges() {
    assertThat(Words.partitions(List.of(8, 2, 3, 4, 1000, 1001)))
        .isEqualTo("partitions 2-4, 8, 1000-1001");
  }
}
