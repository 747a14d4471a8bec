package dev.rollcall.boot.settings;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The user's settings, checked. {@code docs/settings.md} describes each. */
public final class Settings {
  /** How {@code rollcall.ledger} or {@code rollcall.findings} starts when it names a ZooKeeper. */
  public static final String ZOOKEEPER_SCHEME = "zk://";

  /** A scheme of one letter would be a drive of Windows. */
  private static final Pattern ADDRESS = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]+):(/.*)");

  private final Map<String, String> given;
  @Getter private final Mode mode;
  private final TopicList topics;
  private final TopicList exclude;
  private final Map<String, Share> shares;
  @Getter private final boolean startsAtLatest;
  private final String fetch;

  /** Whether the user asked for {@code raise}. See {@link #raisesFetch()}. */
  @Getter private final boolean asksToRaiseFetch;

  /** The broker's limit in bytes, or 0 if the user gave none. */
  @Getter private final long fetchLimit;

  private final @Nullable String brokerConfig;
  @Getter private final @Nullable String zookeeper;
  @Getter private final long timeoutMillis;

  /** The time between look-ups, or 0 to look only at the start. */
  @Getter private final long discoveryMillis;

  /** Backlog records a second per added partition, or 0 for no limit. */
  @Getter private final long catchUpRate;

  @Getter private final boolean skipsExpired;
  @Getter private final RangeList replay;
  @Getter private final RangeList accept;
  private final long replayAttachedAt;
  @Getter private final @Nullable String job;
  private final @Nullable String ledger;

  /** Whether the ledger is off because it lies in a home folder, and the user has none. */
  @Getter private final boolean ledgerLacksHome;

  /** Whether {@code rollcall.ledger} is given, if only as {@code off}. */
  @Getter private final boolean namesLedger;

  private final @Nullable String findings;
  private final boolean namesFindings;

  /** What is wrong, for each bad value, unknown name and misspelt topic. */
  @Getter private final List<String> problems;

  /** Reads text values by their names without the prefix. It never throws for bad input. */
  public Settings(Map<String, String> given) {
    this(given, 0);
  }

  /** The time is that of the last attach that gave {@code rollcall.replay}, or 0. */
  public Settings(Map<String, String> given, long replayAttachedAt) {
    this(given, replayAttachedAt, Collections.emptyList());
  }

  private Settings(Map<String, String> given, long replayAttachedAt, List<String> slips) {
    this.replayAttachedAt = replayAttachedAt;
    this.given = new TreeMap<>(given);
    SettingReader read = new SettingReader(given);
    String asked = read.keyword("mode", "repair", "report", "strict", "off");
    topics = read.topics("topics");
    exclude = read.topics("exclude");
    shares = read.shares("share");
    startsAtLatest = read.keyword("start", "earliest", "latest").equals("latest");
    fetch = read.keyword("fetch", "warn", "raise", "off");
    asksToRaiseFetch = fetch.equals("raise");
    fetchLimit = read.size("fetch.limit");
    brokerConfig = read.text("broker.config");
    zookeeper = read.text("zookeeper");
    timeoutMillis = read.millis("timeout", 5_000);
    discoveryMillis = read.millis("discovery.interval", 30_000);
    catchUpRate = read.count("catchup.rate", 10_000);
    skipsExpired = read.keyword("expired", "warn", "skip").equals("skip");
    RangeList toReplay = read.ranges("replay", true);
    replay = toReplay.withToken(toReplay.token() ^ Long.hashCode(replayAttachedAt));
    accept = read.ranges("accept", false);
    job = read.text("job");
    String place = read.isGiven("ledger") ? readPlace(read, "ledger", "a folder") : "~/.rollcall";
    ledger = place == null || isInHome(expandHome(place)) ? null : expandHome(place);
    ledgerLacksHome = place != null && ledger == null;
    namesLedger = read.isGiven("ledger");
    findings = readPlace(read, "findings", "a file");
    namesFindings = read.isGiven("findings");
    problems = new ArrayList<>(read.problems());
    problems.addAll(slips);
    boolean onlyReports = !problems.isEmpty() && !asked.equals("off");
    mode = onlyReports ? Mode.REPORT : Mode.valueOf(asked.toUpperCase(Locale.ROOT));
  }

  /** The {@link #problems}, each with what a running agent does about it. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String problem : problems) {
      warnings.add(problem + " Until it is corrected, Rollcall only reports.");
    }
    return warnings;
  }

  /** The settings of a user who gave none. */
  public static Settings defaults() {
    return new Settings(Collections.<String, String>emptyMap());
  }

  /** What {@link #placeOf} makes of the setting. Null if it is unset, off or bad. */
  private static @Nullable String readPlace(SettingReader read, String name, String local) {
    String given = read.text(name);
    if (given == null || given.equalsIgnoreCase("off")) {
      return null;
    }
    String place = placeOf(given);
    if (place == null) {
      read.reject(
          name,
          local
              + ", zk://hosts/path, off, or an address such as hdfs:///rollcall with no password");
    }
    return place;
  }

  /** A local path, or an address with its scheme in lower case. Null if it is malformed. */
  public static @Nullable String placeOf(String given) {
    if (!withoutPassword(given).equals(given)) {
      // Findings name the place.
      return null;
    }
    if (given.regionMatches(true, 0, "zk:", 0, "zk:".length())) {
      return zooKeeperNode(given);
    }
    Matcher address = ADDRESS.matcher(given);
    if (!address.matches()) {
      return given;
    }
    String scheme = address.group(1).toLowerCase(Locale.ROOT);
    if (!scheme.equals("file")) {
      return scheme + ":" + address.group(2);
    }
    String path = address.group(2).replaceFirst("^//(localhost)?/", "/");
    return path.startsWith("//") ? null : path;
  }

  /** The text without the user and the password of an address in it. */
  public static String withoutPassword(String text) {
    return SettingReader.withoutPassword(text);
  }

  /** Whether the place is {@code scheme:/...}, and so no local path. {@code file:} is local. */
  public static boolean isAddress(String place) {
    Matcher address = ADDRESS.matcher(place);
    return address.matches() && !address.group(1).equalsIgnoreCase("file");
  }

  /** The place with its scheme in lower case, or null if it is not {@code zk://hosts/path}. */
  private static @Nullable String zooKeeperNode(String place) {
    int hosts = ZOOKEEPER_SCHEME.length();
    int path = place.indexOf('/', hosts);
    boolean isNode =
        place.regionMatches(true, 0, ZOOKEEPER_SCHEME, 0, hosts)
            && path > hosts
            && path < place.length() - 1;
    return isNode ? ZOOKEEPER_SCHEME + place.substring(hosts) : null;
  }

  /** Replaces a leading {@code ~}, which no shell expands inside a {@code -D} option. */
  public static String expandHome(String path) {
    return isInHome(path) && hasHome() ? System.getProperty("user.home") + path.substring(1) : path;
  }

  private static boolean isInHome(String path) {
    return path.equals("~") || path.startsWith("~/");
  }

  /** The JVM gives {@code ?} as the home of a user that the system does not list. */
  private static boolean hasHome() {
    File home = new File(System.getProperty("user.home", ""));
    return home.isAbsolute() && home.isDirectory();
  }

  /** The names in {@code rollcall.exclude} and {@code rollcall.share} that may be meant as this. */
  public Set<String> namesNear(String topic) {
    Set<String> near = new TreeSet<>(shares.keySet());
    near.addAll(exclude.entries());
    near.removeIf(name -> name.contains("*") || !Spelling.isNear(name, topic));
    return near;
  }

  /**
   * The same settings, but only reporting. The map has the topic that each name may be meant as.
   */
  public Settings misspelling(Map<String, String> topicsByName) {
    List<String> slips = new ArrayList<>();
    topicsByName.forEach(
        (name, topic) ->
            slips.add(
                String.format(
                    "rollcall.%s names %s, but the cluster shows no such topic, and the job reads %s.",
                    shares.containsKey(name) ? "share" : "exclude", name, topic)));
    return new Settings(given, replayAttachedAt, slips);
  }

  /** The value of {@code rollcall.topics} that also names this topic. */
  public String topicsWith(String topic) {
    List<String> all = topics.entries();
    if (!topics.contains(topic)) {
      all.add(topic);
    }
    return String.join(",", all);
  }

  /** Whether the agent may change a job. */
  public boolean repairs() {
    return mode == Mode.REPAIR;
  }

  /** Whether {@code rollcall.topics} covers the topic, and no share says more of it. */
  public boolean mustReadWhole(String topic) {
    return topics.contains(topic) && !shares.containsKey(topic);
  }

  /** The job's part of the topic, or null if it has no share or is excluded. */
  public @Nullable Share shareOf(String topic) {
    Share share = shares.get(topic);
    return share == null || excludes(topic) ? null : share;
  }

  public boolean hasShares() {
    return !shares.isEmpty();
  }

  /** Whether the job has a share of the topic, and the partition is not in it. */
  public boolean rulesOut(String topic, int partition) {
    Share share = shareOf(topic);
    return share != null && !share.contains(partition);
  }

  /** Whether {@code rollcall.topics} asks for the topic, or its share, whatever the risk. */
  public boolean insistsOn(String topic) {
    return topics.contains(topic);
  }

  public boolean excludes(String topic) {
    return exclude.contains(topic);
  }

  /** Whether the agent may raise a fetch size. */
  public boolean raisesFetch() {
    return repairs() && asksToRaiseFetch;
  }

  public boolean checksFetch() {
    return !fetch.equals("off");
  }

  public @Nullable String brokerConfig() {
    return brokerConfig == null ? null : expandHome(brokerConfig);
  }

  /** A folder or an address; null if the ledger is off. */
  public @Nullable String ledger() {
    return ledger;
  }

  /** The same in a Spark driver that may have a default of its own. */
  public @Nullable String ledger(@Nullable String driversDefault) {
    return namesLedger || driversDefault == null ? ledger : driversDefault;
  }

  /** Where findings go. Unless told otherwise, they follow a ledger that is a driver's default. */
  public @Nullable String findings(@Nullable String driversDefault) {
    if (!namesFindings && !namesLedger && repairs()) {
      return driversDefault;
    }
    return findings == null ? null : expandHome(findings);
  }
}
