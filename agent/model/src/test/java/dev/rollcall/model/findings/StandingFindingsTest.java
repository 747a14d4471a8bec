package dev.rollcall.model.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StandingFindingsTest {
  private final StandingFindings standing = new StandingFindings();

  @Test
  void aFindingIsNewsOnlyWhenItChangesOrReturns() {
    assertThat(isNews(unread("orders", "Two are unread."))).isTrue();
    assertThat(isNews(unread("orders", "Two are unread."))).isFalse();
    assertThat(isNews(unread("orders", "Three are unread."))).isTrue();

    standing.remove(unread("orders", "Whatever."));

    assertThat(isNews(unread("orders", "Three are unread."))).isTrue();
  }

  @Test
  void aFindingIsGoneOnlyWhenNoneHasItsKey() {
    Finding clicks = unread("clicks", "One is unread.");
    standing.put(unread("orders", "Two are unread."));
    standing.put(clicks);

    assertThat(standing.absentFrom(List.of(unread("orders", "Three are unread."))))
        .containsExactly(clicks);
  }

  private boolean isNews(Finding finding) {
    boolean news = standing.lacks(finding, Finding::saysTheSameAs);
    standing.put(finding);
    return news;
  }

  private static Finding unread(String topic, String message) {
    return Finding.of(Code.PARTITIONS_UNREAD, topic, message).build();
  }
}
