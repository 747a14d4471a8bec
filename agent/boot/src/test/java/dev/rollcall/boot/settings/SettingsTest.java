package dev.rollcall.boot.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static Settings of(String arguments) {
    return new Settings(SettingSources.fromArguments(arguments));
  }

  @Test
  void defaultsAreTheDocumentedOnes() {
    Settings settings = Settings.defaults();

    assertThat(settings.mode()).isEqualTo(Mode.REPAIR);
    assertThat(settings.timeoutMillis()).isEqualTo(5_000);
    assertThat(settings.discoveryMillis()).isEqualTo(30_000);
    assertThat(settings.catchUpRate()).isEqualTo(10_000);
    assertThat(settings.ledger()).isEqualTo(System.getProperty("user.home") + "/.rollcall");
    assertThat(settings.checksFetch()).isTrue();
    assertThat(
            List.of(
                settings.asksToRaiseFetch(), settings.startsAtLatest(), settings.skipsExpired()))
        .containsOnly(false);
    assertThat(settings.problems()).isEmpty();
  }

  @Test
  void keywordsIgnoreCaseAndValuesOuterSpaces() {
    Settings settings =
        of(" mode = Strict ;fetch=RAISE; topics= a , b* ;rollcall.job= x y ;;ledger=OFF");

    assertThat(settings.mode()).isEqualTo(Mode.STRICT);
    assertThat(settings.asksToRaiseFetch()).isTrue();
    assertThat(List.of("a", "b", "bc")).allMatch(settings::mustReadWhole);
    assertThat(List.of("A", "ab", "cb")).noneMatch(settings::mustReadWhole);
    assertThat(settings.job()).isEqualTo("x y");
    assertThat(settings.ledger()).isNull();
    assertThat(settings.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mode=fix | repair, report, strict, off",
        "mode=strict;start=now | earliest, latest",
        "fetch.limit=1.5m | 512k or 100m",
        "fetch.limit=2g | below 2g",
        "fetch.limit=0 | above 0",
        "timeout=5 | with its unit",
        "timeout=-1s | with its unit",
        "catchup.rate=10k | whole number",
        "ledger=zk://host | zk://hosts/path",
        "ledger=file://host/x | a folder",
        "findings=zk://host/ | zk://hosts/path",
        "findings=zk:host/x | zk://hosts/path",
        "exclude=a b | separated by commas"
      })
  void aBadValueNamesTheValidOnesAndOnlyReports(String arguments, String advice) {
    Settings settings = of(arguments);

    assertThat(settings.mode()).isEqualTo(Mode.REPORT);
    assertThat(settings.problems()).singleElement().asString().contains(advice);
  }

  @Test
  void theSchemeOfAZooKeeperIgnoresCase() {
    Settings settings = of("ledger=ZK://h:1/A;findings=Zk://h:1/B");

    assertThat(settings.ledger()).isEqualTo("zk://h:1/A");
    assertThat(settings.findings(null)).isEqualTo("zk://h:1/B");
  }

  @ParameterizedTest
  @CsvSource({
    "HDFS:///Rollcall, hdfs:///Rollcall, true",
    "hdfs:/rollcall, hdfs:/rollcall, true",
    "s3a://bucket/x, s3a://bucket/x, true",
    "zk://h:1/x, zk://h:1/x, true",
    "file:///var/x, /var/x, false",
    "FILE:/var/x, /var/x, false",
    "C:/x, C:/x, false",
    "logs/a:/b, logs/a:/b, false"
  })
  void aPlaceIsAnAddressOrALocalPath(String given, String place, boolean isAddress) {
    Settings settings = of("ledger=" + given + ";findings=" + given);

    assertThat(settings.ledger()).isEqualTo(place);
    assertThat(settings.findings(null)).isEqualTo(place);
    assertThat(Settings.isAddress(given)).isEqualTo(isAddress);
  }

  @Test
  void anAddressWithAPasswordIsRefusedWithoutIt() {
    assertThat(of("ledger=s3a://key:se/cret@bucket/x").problems())
        .singleElement()
        .asString()
        .contains("'s3a://...@bucket/x'");
    assertThat(of("ledger=abfs://box@account/x;findings=hdfs://h:1/a@b").problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'', hdfs:/home, hdfs:/home",
    "mode=report, hdfs:/home, ",
    "findings=off, hdfs:/home, ",
    "findings=/f, hdfs:/home, /f",
    "ledger=/l, /l, ",
    "ledger=off, , "
  })
  void aDriversDefaultHoldsWhereNothingIsSet(String arguments, String ledger, String findings) {
    assertThat(of(arguments).ledger("hdfs:/home")).isEqualTo(ledger);
    assertThat(of(arguments).findings("hdfs:/home")).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource({"?", "/no/such/home"})
  void withNoHomeFolderALedgerInItIsOff(String home) {
    String real = System.setProperty("user.home", home);
    try {
      assertThat(Settings.defaults().ledger()).isNull();
      assertThat(Settings.defaults().ledgerLacksHome()).isTrue();
      assertThat(of("ledger=off").ledgerLacksHome()).isFalse();
      assertThat(of("ledger=/var/x").ledger()).isEqualTo("/var/x");
    } finally {
      System.setProperty("user.home", real);
    }
  }

  @Test
  void aBadValueDoesNotTurnOnAnAgentThatIsOff() {
    assertThat(of("mode=off;timeout=soon").mode()).isEqualTo(Mode.OFF);
  }

  @ParameterizedTest
  @CsvSource({
    "mdoe, mode",
    "Mode, mode",
    "excludes, exclude",
    "Rollcall.mode, mode",
    "topic, topics",
    "Exclude, exclude",
    "fetchLimit, fetch.limit"
  })
  void anUnknownNameGetsTheNearestAndStopsTheRepair(String name, String nearest) {
    Settings settings = of(name + "=x");

    assertThat(settings.mode()).isEqualTo(Mode.REPORT);
    assertThat(settings.problems())
        .singleElement()
        .asString()
        .contains("The nearest is rollcall." + nearest + ".");
  }

  @ParameterizedTest
  @CsvSource({
    "1048576, 1048576",
    "512k, 524288",
    "100 MB, 104857600",
    "1GiB, 1073741824",
    "7b, 7",
    "m, -1",
    "1ib, -1",
    "999999999999t, -1"
  })
  void readsSizes(String text, long bytes) {
    assertThat(Units.bytes(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "500ms, 500",
    "30 S, 30000",
    "5m, 300000",
    "2min, 120000",
    "1h, 3600000",
    "30, -1"
  })
  void readsTimes(String text, long millis) {
    assertThat(Units.millis(text)).isEqualTo(millis);
  }

  @Property(seed = "1", tries = 300)
  void anyTextGivesSettingsAndOneLineProblems(
      @ForAll String text, @ForAll @IntRange(max = 6) int which) {
    String name =
        List.of("mode", "topics", "timeout", "fetch.limit", "ledger", "share", text).get(which);

    Settings settings = new Settings(Map.of(name, text));

    assertThat(settings.timeoutMillis()).isNotNegative();
    assertThat(settings.problems())
        .allSatisfy(p -> assertThat(p).doesNotContain("\n", "\r").hasSizeLessThan(300));
  }

  @Property(seed = "2")
  void wildcardsMatchAsARegularExpressionWould(
      @ForAll @Chars({'a', 'b', '*'}) @StringLength(min = 1, max = 6) String pattern,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 6) String topic) {
    assertThat(new TopicList(pattern).contains(topic))
        .isEqualTo(topic.matches(pattern.replace("*", ".*")));
  }
}
