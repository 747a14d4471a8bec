package dev.rollcall.boot.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Any agent arguments give usable settings, and a bad value never lets the agent change a job. */
public final class SettingsFuzzer {
  private SettingsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Settings settings = new Settings(SettingSources.fromArguments(new String(input, UTF_8)));

    settings.excludes("orders");
    settings.shareOf("orders");
    settings.mustReadWhole("orders.v2");
    assertThat(settings.fetchLimit()).isBetween(0L, (long) Integer.MAX_VALUE);
    assertThat(
            List.of(settings.timeoutMillis(), settings.discoveryMillis(), settings.catchUpRate()))
        .allMatch(value -> value >= 0 && value <= Integer.MAX_VALUE);
    for (String problem : settings.problems()) {
      assertThat(problem).doesNotContain("\n", "\r").hasSizeLessThan(400);
      assertThat(settings.repairs() && problem.endsWith("only reports.")).isFalse();
    }
  }
}
