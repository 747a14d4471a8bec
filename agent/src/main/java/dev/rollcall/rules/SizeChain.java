package dev.rollcall.rules;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Words;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.TopicLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The other sizes that a large record must pass on its way to a consumer. */
public final class SizeChain {
  private SizeChain() {}

  /** The producer's end: its {@code max.request.size} against what the cluster takes. */
  public static List<Finding> producerLinks(
      String topic, TopicLimits limits, long requestSize, boolean compresses) {
    List<Finding> findings = new ArrayList<>();
    // It is measured before compression, so a producer that compresses may rightly set it higher.
    if (limits.limit() > 0
        && requestSize > Math.max(limits.limit(), Fetcher.STOCK_FETCH_SIZE)
        && !compresses) {
      String message =
          "The producer sends records of up to "
              + Words.count(requestSize, "byte")
              + " (max.request.size), but "
              + topic
              + " accepts only "
              + Words.number(limits.limit())
              + ". The brokers will refuse larger ones.";
      findings.add(
          link(topic, "max.request.size", requestSize, limits, message)
              .fix(
                  "Set max.message.bytes="
                      + requestSize
                      + " on the topic once its consumers can fetch that, or lower max.request.size.")
              .build());
    } else if (requestSize < limits.limit() && limits.limit() > FetchFindings.STOCK_LIMIT) {
      findings.add(
          below(
              topic,
              "max.request.size",
              requestSize,
              limits,
              "The producer refuses larger records, even those that would compress to less.",
              "producer"));
    }
    return findings;
  }

  /** The brokers' own sizes against the topic's limit. */
  public static List<Finding> brokerLinks(String topic, TopicLimits limits) {
    List<Finding> findings = new ArrayList<>();
    BrokerLimits broker = limits.broker();
    if (broker.requestSize() > 0 && broker.requestSize() < limits.limit()) {
      findings.add(
          below(
              topic,
              "socket.request.max.bytes",
              broker.requestSize(),
              limits,
              "The brokers hang up on a producer that sends a larger record.",
              "brokers"));
    }
    // From 0.10.1 a follower gets a first record of any size.
    if (broker.isOld()
        && limits.replicated()
        && broker.replicaFetchSize() > 0
        && broker.replicaFetchSize() < limits.limit()) {
      findings.add(
          below(
              topic,
              "replica.fetch.max.bytes",
              broker.replicaFetchSize(),
              limits,
              "Followers cannot copy a larger record, and fall out of sync at it.",
              "brokers"));
    }
    return findings;
  }

  /**
   * A broker cuts each response at its own size, and only a newer client gets a record above it.
   */
  static Optional<Finding> oldClientLink(String topic, TopicLimits limits) {
    long size = limits.broker().responseSize();
    String follows =
        "That is the brokers' own setting. A client older than 0.10.1 stops at a larger record, whatever its fetch size.";
    return size > 0 && size < limits.limit()
        ? Optional.of(below(topic, "fetch.max.bytes", size, limits, follows, "brokers"))
        : Optional.empty();
  }

  private static Finding below(
      String topic, String property, long size, TopicLimits limits, String follows, String where) {
    String message =
        topic
            + " accepts records of up to "
            + Words.count(limits.limit(), "byte")
            + ", but "
            + property
            + " is "
            + Words.number(size)
            + ". "
            + follows;
    return link(topic, property, size, limits, message)
        .fix("Set " + property + " above " + limits.limit() + " on the " + where + ".")
        .build();
  }

  private static Finding.Builder link(
      String topic, String property, long size, TopicLimits limits, String message) {
    return Finding.of(Code.SIZE_CHAIN_BROKEN, topic, message)
        .subject(property)
        .number("limit", limits.limit())
        .number("size", size);
  }
}
