package dev.rollcall.settings;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's settings, checked. {@code docs/settings.md} describes each. */
public final class Settings {
  /** How {@code rollcall.ledger} starts when it names a ZooKeeper. */
  public static final String ZOOKEEPER_SCHEME = "zk://";

  private final Mode mode;
  private final TopicList topics;
  private final TopicList exclude;
  private final boolean startsAtLatest;
  private final String fetch;
  private final long fetchLimit;
  private final @Nullable String brokerConfig;
  private final @Nullable String zookeeper;
  private final long timeoutMillis;
  private final long discoveryMillis;
  private final long catchUpRate;
  private final boolean skipsExpired;
  private final @Nullable String job;
  private final @Nullable String ledger;
  private final @Nullable String findings;
  private final List<String> problems;

  /** Reads text values by their names without the prefix. It never throws for bad input. */
  public Settings(Map<String, String> given) {
    SettingReader read = new SettingReader(given);
    String asked = read.keyword("mode", "repair", "report", "strict", "off");
    topics = read.topics("topics");
    exclude = read.topics("exclude");
    startsAtLatest = read.keyword("start", "earliest", "latest").equals("latest");
    fetch = read.keyword("fetch", "warn", "raise", "off");
    fetchLimit = read.size("fetch.limit");
    brokerConfig = read.text("broker.config");
    zookeeper = read.text("zookeeper");
    timeoutMillis = read.millis("timeout", 5_000);
    discoveryMillis = read.millis("discovery.interval", 30_000);
    catchUpRate = read.count("catchup.rate", 10_000);
    skipsExpired = read.keyword("expired", "warn", "skip").equals("skip");
    job = read.text("job");
    ledger = readLedger(read);
    findings = read.text("findings");
    boolean onlyReports = read.sawBadValue() && !asked.equals("off");
    mode = onlyReports ? Mode.REPORT : Mode.valueOf(asked.toUpperCase(Locale.ROOT));
    problems = read.problems();
  }

  /** The settings of a user who gave none. */
  public static Settings defaults() {
    return new Settings(Collections.<String, String>emptyMap());
  }

  private static @Nullable String readLedger(SettingReader read) {
    String place = read.text("ledger");
    if (place == null) {
      return "~/.rollcall";
    }
    int schemeLength = ZOOKEEPER_SCHEME.length();
    if (place.regionMatches(true, 0, ZOOKEEPER_SCHEME, 0, schemeLength)) {
      int path = place.indexOf('/', schemeLength);
      if (path > schemeLength && path < place.length() - 1) {
        return ZOOKEEPER_SCHEME + place.substring(schemeLength);
      }
    } else if (!place.contains("://")) {
      return place.equalsIgnoreCase("off") ? null : place;
    }
    read.reject("ledger", "a local folder, zk://hosts/path or off");
    return null;
  }

  /** Replaces a leading {@code ~}, which no shell expands inside a {@code -D} option. */
  public static String expandHome(String path) {
    return path.equals("~") || path.startsWith("~/")
        ? System.getProperty("user.home") + path.substring(1)
        : path;
  }

  public Mode mode() {
    return mode;
  }

  /** Whether the agent may change a job. */
  public boolean repairs() {
    return mode == Mode.REPAIR;
  }

  public boolean mustReadWhole(String topic) {
    return topics.contains(topic);
  }

  public boolean excludes(String topic) {
    return exclude.contains(topic);
  }

  public boolean startsAtLatest() {
    return startsAtLatest;
  }

  public boolean checksFetch() {
    return !fetch.equals("off");
  }

  /** Whether the user asked for {@code raise}. It takes effect only if {@link #repairs()}. */
  public boolean asksToRaiseFetch() {
    return fetch.equals("raise");
  }

  /** The broker's limit in bytes, or 0 if the user gave none. */
  public long fetchLimit() {
    return fetchLimit;
  }

  public @Nullable String brokerConfig() {
    return brokerConfig == null ? null : expandHome(brokerConfig);
  }

  public @Nullable String zookeeper() {
    return zookeeper;
  }

  public long timeoutMillis() {
    return timeoutMillis;
  }

  /** The time between look-ups, or 0 to look only at the start. */
  public long discoveryMillis() {
    return discoveryMillis;
  }

  /** Backlog records a second per added partition, or 0 for no limit. */
  public long catchUpRate() {
    return catchUpRate;
  }

  public boolean skipsExpired() {
    return skipsExpired;
  }

  public @Nullable String job() {
    return job;
  }

  /** A folder, or {@code zk://hosts/path}; null if the ledger is off. */
  public @Nullable String ledger() {
    return ledger == null ? null : expandHome(ledger);
  }

  public @Nullable String findingsFile() {
    return findings == null ? null : expandHome(findings);
  }

  /** One sentence or two for each bad value and each unknown name. */
  public List<String> problems() {
    return problems;
  }
}
