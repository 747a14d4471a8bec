package dev.rollcall.rules;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Words;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The findings about a stream's fetch size. */
final class FetchFindings {
  /** The brokers' default since 2.5, which is 12 bytes above the clients'. */
  static final long STOCK_LIMIT = 1_048_588;

  private static final List<String> SIZE_PROPERTIES =
      Arrays.asList(
          "fetch.message.max.bytes",
          "max.partition.fetch.bytes",
          "fetch.max.bytes",
          "fetch.size",
          "message.max.bytes",
          "max.message.bytes",
          "replica.fetch.max.bytes",
          "max.request.size");

  private final Fetcher fetcher;
  private final long needed;
  private final Settings settings;

  /** {@code needed} is the one size that would do for all of the stream's topics. */
  FetchFindings(Fetcher fetcher, long needed, Settings settings) {
    this.fetcher = fetcher;
    this.needed = needed;
    this.settings = settings;
  }

  Optional<Finding> againstLimit(String topic, TopicLimits limits, long size) {
    boolean blocks = SizeRules.canBlock(fetcher, limits);
    boolean stock = size == Fetcher.STOCK_FETCH_SIZE && limits.limit() == STOCK_LIMIT;
    if (size >= Math.min(limits.limit(), Integer.MAX_VALUE) || (stock && !blocks)) {
      boolean certain = limits.limit() > 0 && limits.doubt().isEmpty();
      return certain ? Optional.empty() : Optional.of(unknown(topic, limits, size, blocks));
    }
    String seen =
        topic
            + " accepts records of up to "
            + bytes(limits.limit())
            + (limits.source().isEmpty() ? "" : " (according to " + limits.source() + ")")
            + ", but "
            + fetcher.property()
            + " is "
            + Words.number(size)
            + ". ";
    String follows =
        blocks
            ? "The "
                + (fetcher.isOld() ? "client" : "broker")
                + " is older than 0.10.1, so a larger record will stop the job."
            : "Larger records are still read, but only one batch to a fetch.";
    return Optional.of(
        Finding.of(blocks ? Code.FETCH_TOO_SMALL : Code.FETCH_BELOW_LIMIT, topic, seen + follows)
            .fix(howToRaise())
            .number("fetchSize", size)
            .number("limit", limits.limit())
            .build());
  }

  /** One finding for each topic, however many of its partitions are blocked. */
  List<Finding> largeRecords(List<LargeRecord> records, long raiseTo) {
    Map<String, List<LargeRecord>> byTopic = new TreeMap<>();
    records.stream()
        .sorted(Comparator.comparing(LargeRecord::partition).thenComparing(LargeRecord::offset))
        .forEach(
            record ->
                byTopic
                    .computeIfAbsent(record.partition().topic(), any -> new ArrayList<>())
                    .add(record));
    List<Finding> findings = new ArrayList<>();
    byTopic.forEach((topic, large) -> findings.add(tooLarge(topic, large, raiseTo)));
    return findings;
  }

  Finding raised(boolean forRecord) {
    String message =
        "Raised "
            + fetcher.property()
            + " from "
            + Words.number(fetcher.fetchSize())
            + " to "
            + bytes(needed)
            + (forRecord
                ? ", which the largest record found needs."
                : ", the most that the job's topics accept.");
    return Finding.of(Code.FETCH_RAISED, null, message)
        .fix("To keep that without Rollcall, set " + assignment() + " in the job's Kafka settings.")
        .number("previousFetchSize", fetcher.fetchSize())
        .number("fetchSize", needed)
        .build();
  }

  List<Finding> ignoredSettings() {
    List<Finding> findings = new ArrayList<>();
    for (String name : SIZE_PROPERTIES) {
      boolean honoured =
          name.equals(fetcher.property()) || (name.equals("fetch.max.bytes") && !fetcher.isOld());
      if (fetcher.sets(name) && !honoured) {
        String message =
            "The job sets "
                + name
                + ", which its Kafka client ignores. Its fetch size is "
                + bytes(fetcher.fetchSize())
                + ".";
        findings.add(
            Finding.of(Code.SETTING_IGNORED, null, message)
                .subject(name)
                .fix("The property that counts is " + fetcher.property() + ".")
                .number("fetchSize", fetcher.fetchSize())
                .build());
      }
    }
    return findings;
  }

  private Finding unknown(String topic, TopicLimits limits, long size, boolean blocks) {
    String why = limits.doubt().isEmpty() ? "" : ": " + limits.doubt();
    String seen =
        limits.limit() == 0
            ? "The largest record that " + topic + " accepts is not known"
            : "The brokers' default limit is "
                + bytes(limits.limit())
                + ", but "
                + topic
                + " may have its own";
    String follows = blocks ? " would stop the job." : " would still be read.";
    return Finding.of(
            Code.LIMIT_UNKNOWN, topic, seen + why + ". A record above " + bytes(size) + follows)
        .fix(
            "Set -Drollcall.fetch.limit=<the topic's max.message.bytes>"
                + (limits.limit() == 0
                    ? ", or -Drollcall.broker.config=<path of a broker's server.properties>."
                    : "."))
        .gist(limits.limit() + "/" + size)
        .number("fetchSize", size)
        .build();
  }

  private Finding tooLarge(String topic, List<LargeRecord> records, long raiseTo) {
    List<String> places = records.stream().map(FetchFindings::place).collect(Collectors.toList());
    long largest = records.stream().mapToLong(LargeRecord::sizeNeeded).max().orElse(0);
    boolean solved = records.stream().allMatch(record -> SizeRules.fits(record, raiseTo));
    String message =
        topic
            + " has "
            + (records.size() == 1 ? "a record that does" : "records that do")
            + " not fit "
            + fetcher.property()
            + "="
            + fetcher.fetchSize()
            + ": "
            + Words.list(places)
            + ". "
            + (solved
                ? "Rollcall raises the size if the job goes on, or else at its next start."
                : "The job cannot read on from there with that size.");
    String fix =
        needed > fetcher.fetchSize()
            ? howToRaise()
            : "Raise " + fetcher.property() + " in the job's Kafka settings.";
    Finding.Builder finding =
        Finding.of(Code.RECORD_TOO_LARGE, topic, message)
            .fix(solved ? "" : fix)
            .number("partition", records.get(0).partition().number())
            .number("offset", records.get(0).offset())
            .number("fetchSize", fetcher.fetchSize());
    return (largest > 0 ? finding.number("sizeNeeded", largest) : finding).build();
  }

  private static String place(LargeRecord record) {
    return "partition "
        + record.partition().number()
        + " at offset "
        + record.offset()
        + (record.sizeNeeded() > 0 ? " (needs " + bytes(record.sizeNeeded()) + ")" : "");
  }

  private String howToRaise() {
    String byHand = "Set " + assignment() + " in the job's Kafka settings";
    if (fetcher.canRaise() && !settings.repairs()) {
      return byHand + ", or run with -Drollcall.mode=repair -Drollcall.fetch=raise.";
    }
    if (fetcher.canRaise() && !settings.asksToRaiseFetch()) {
      return byHand + ", or run with -Drollcall.fetch=raise.";
    }
    return byHand + ".";
  }

  private String assignment() {
    return fetcher.property() + "=" + needed;
  }

  private static String bytes(long size) {
    return Words.count(size, "byte");
  }
}
