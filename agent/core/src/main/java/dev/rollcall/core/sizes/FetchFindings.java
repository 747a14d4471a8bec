package dev.rollcall.core.sizes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/** The findings about a stream's fetch size. */
@RequiredArgsConstructor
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

  /** The one size that would do for all of the stream's topics. */
  private final long needed;

  private final Settings settings;

  /** Why the job must not set that size for all its partitions, or empty. */
  private final String whyNotByHand;

  Optional<Finding> againstLimit(String topic, TopicLimits limits, long size) {
    boolean blocks = SizeRules.canBlock(fetcher, limits);
    boolean stock = size == Fetcher.STOCK_FETCH_SIZE && limits.limit() == STOCK_LIMIT;
    boolean certain = limits.limit() > 0 && limits.doubt().isEmpty();
    if (size >= Math.min(limits.limit(), Integer.MAX_VALUE) || (stock && !(blocks && certain))) {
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
    Code code = blocks && !stock ? Code.FETCH_TOO_SMALL : Code.FETCH_BELOW_LIMIT;
    return Optional.of(
        Finding.of(code, topic, seen + consequence(blocks, stock))
            .fix(
                blocks || !fetcher.isRaisedOnDemand()
                    ? howToRaise()
                    : "If they are common, set " + assignment() + " in the job's Kafka settings.")
            .number("fetchSize", size)
            .number("limit", limits.limit())
            .build());
  }

  /** For a consumer that fetches a large record alone, so that only its heap limits the size. */
  Optional<Finding> againstHeap(String topic, TopicLimits limits) {
    long most = fetcher.largestFetch();
    if (!SizeRules.canBlock(fetcher, limits)) {
      return Optional.empty();
    }
    if (limits.limit() <= most) {
      return limits.limit() > 0 && limits.doubt().isEmpty()
          ? Optional.empty()
          : Optional.of(unknown(topic, limits, most, true));
    }
    String message =
        String.format(
            "%s accepts records of up to %s, but the job's heap has room to fetch only %s. A larger record will stop the job.",
            topic, bytes(limits.limit()), Words.number(most));
    return Optional.of(
        Finding.of(Code.FETCH_TOO_SMALL, topic, message)
            .fix(moreHeap(limits.limit()))
            .number("fetchSize", most)
            .number("limit", limits.limit())
            .build());
  }

  static Finding fetchedAlone(Fetcher fetcher, LargeRecord passed, long largest) {
    String message =
        String.format(
            "%s=%s held the job up at offset %s in partition %s of %s. Rollcall fetched that partition alone with %s, and then went back to the job's size.",
            fetcher.property(),
            fetcher.fetchSize(),
            passed.offset(),
            passed.partition().number(),
            passed.partition().topic(),
            bytes(passed.sizeNeeded()));
    return Finding.of(Code.FETCH_RAISED, null, message)
        .fix(
            "Without Rollcall the job stops at such a record, so keep -Drollcall.fetch=raise until its client and the brokers are 0.10.1 or later.")
        .gist(Long.toString(largest))
        .number("previousFetchSize", fetcher.fetchSize())
        .number("fetchSize", passed.sizeNeeded())
        .number("partition", passed.partition().number())
        .number("offset", passed.offset())
        .build();
  }

  /** One finding for each topic, however many of its partitions are blocked. */
  List<Finding> largeRecords(List<LargeRecord> records, long raiseTo) {
    Map<String, List<LargeRecord>> byTopic =
        records.stream()
            .sorted(Comparator.comparing(LargeRecord::partition).thenComparing(LargeRecord::offset))
            .collect(groupingBy(record -> record.partition().topic(), TreeMap::new, toList()));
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
                : ", the most that the job's topics accept.")
            + (fetcher.readsInBatches() ? " A batch that has begun keeps the old size." : "");
    return Finding.of(Code.FETCH_RAISED, null, message)
        .fix(
            "To keep the new size without Rollcall, set "
                + assignment()
                + " in the job's Kafka settings.")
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
            String.format(
                "The job sets %s, which its Kafka client ignores. Its fetch size is %s.",
                name, bytes(fetcher.fetchSize()));
        findings.add(
            Finding.of(Code.SETTING_IGNORED, null, message)
                .subject(name)
                .fix("Set " + fetcher.property() + " in its place.")
                .number("fetchSize", fetcher.fetchSize())
                .build());
      }
    }
    return findings;
  }

  private String consequence(boolean blocks, boolean stock) {
    if (!blocks) {
      return "Larger records are still read, but only one batch to a fetch.";
    }
    String old = "The " + (fetcher.isOld() ? "client" : "broker") + " is older than 0.10.1, so ";
    return stock
        ? old
            + "a larger record would stop the job. The risk is narrow: both are Kafka's defaults,"
            + " and only a stored batch of "
            + Words.number(Fetcher.STOCK_FETCH_SIZE + 1)
            + " to "
            + bytes(STOCK_LIMIT)
            + " lies between them."
        : old + "a larger record will stop the job.";
  }

  private Finding unknown(String topic, TopicLimits limits, long size, boolean blocks) {
    String why = limits.doubt().isEmpty() ? "" : ": " + limits.doubt();
    String seen =
        limits.limit() == 0
            ? "The largest record that " + topic + " accepts is not known"
            : String.format(
                "The brokers' default limit is %s, but %s may have its own",
                bytes(limits.limit()), topic);
    String follows = blocks ? " would stop the job." : " would still be read.";
    String message = seen + why + ". A record above " + bytes(size) + follows;
    String orFile = ", or -Drollcall.broker.config=<path of a broker's server.properties>.";
    String fix = "Set -Drollcall.fetch.limit=<the topic's max.message.bytes>";
    return Finding.of(Code.LIMIT_UNKNOWN, topic, message)
        .fix(fix + (limits.limit() == 0 ? orFile : "."))
        .gist(limits.limit() + "/" + size)
        .number("fetchSize", size)
        .build();
  }

  private Finding tooLarge(String topic, List<LargeRecord> records, long raiseTo) {
    List<String> places = records.stream().map(FetchFindings::place).collect(toList());
    long largest = records.stream().mapToLong(LargeRecord::sizeNeeded).max().orElse(0);
    boolean solved = records.stream().allMatch(record -> SizeRules.fits(record, raiseTo));
    String which = records.size() == 1 ? "a record that does" : "records that do";
    String setting = fetcher.property() + "=" + fetcher.fetchSize();
    String seen =
        topic + " has " + which + " not fit " + setting + ": " + Words.list(places) + ". ";
    String follows =
        solved
            ? "Rollcall raises the size if the job goes on, or else at its next start."
            : "The job cannot read on from there with that size.";
    String fix =
        needed > fetcher.fetchSize()
            ? howToRaise()
            : "Raise " + fetcher.property() + " in the job's Kafka settings.";
    if (fetcher.fetchesAlone(settings)) {
      boolean fitsHeap = largest > 0 && largest <= fetcher.largestFetch();
      follows =
          fitsHeap
              ? "A larger fetch did not get the job past it."
              : "Rollcall fetches at most "
                  + bytes(fetcher.largestFetch())
                  + ", since more would not fit the heap.";
      fix =
          fitsHeap ? "Check fetch.max.bytes on the brokers." : moreHeap(Math.max(largest, needed));
    } else if (largest == 0 && needed == fetcher.fetchSize() && settings.asksToRaiseFetch()) {
      // Only the client has refused it, maybe in a fetch from before the raise.
      seen = "The client refused " + Words.list(places) + " of " + topic + " as too large. ";
      follows = "A fetch that was under way before " + setting + " keeps the old size.";
      fix = "Restart the job. If it stops there again, raise " + fetcher.property() + " further.";
    }
    Finding.Builder finding =
        Finding.of(Code.RECORD_TOO_LARGE, topic, seen + follows)
            .fix(solved ? "" : fix)
            .number("partition", records.get(0).partition().number())
            .number("offset", records.get(0).offset())
            .number("fetchSize", fetcher.fetchSize());
    return (largest > 0 ? finding.number("sizeNeeded", largest) : finding).build();
  }

  private static String place(LargeRecord record) {
    String needs = record.sizeNeeded() > 0 ? " (needs " + bytes(record.sizeNeeded()) + ")" : "";
    return "partition " + record.partition().number() + " at offset " + record.offset() + needs;
  }

  private String howToRaise() {
    boolean byRequest = fetcher.kind() == Fetcher.Kind.SCALA_SIMPLE;
    String byHand =
        "Set "
            + assignment()
            + " in the job's "
            + (byRequest ? "fetch requests" : "Kafka settings");
    if (fetcher.canRaise() && !whyNotByHand.isEmpty()) {
      return "Run with "
          + (settings.repairs() ? "" : "-Drollcall.mode=repair ")
          + "-Drollcall.fetch=raise, which fetches a large record alone. Do not set "
          + assignment()
          + ": "
          + whyNotByHand
          + ".";
    }
    if (fetcher.canRaise() && !settings.repairs()) {
      return byHand + ", or run with -Drollcall.mode=repair -Drollcall.fetch=raise.";
    }
    if (fetcher.canRaise() && !settings.asksToRaiseFetch()) {
      return byHand + ", or run with -Drollcall.fetch=raise.";
    }
    return byHand + ".";
  }

  private String moreHeap(long record) {
    if (record <= fetcher.largestFetch()) {
      return "Give the job more heap, and check fetch.max.bytes on the brokers.";
    }
    // The heap that a JVM reports is somewhat below its -Xmx.
    return "Run with -Xmx"
        + ((Fetcher.HEAP_PER_RECORD_BYTE + 1) * record / (1 << 20) + 1)
        + "m or more.";
  }

  private String assignment() {
    return fetcher.property() + "=" + needed;
  }

  private static String bytes(long size) {
    return Words.count(size, "byte");
  }
}
