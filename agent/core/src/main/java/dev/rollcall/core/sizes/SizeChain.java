package dev.rollcall.core.sizes;

import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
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
          String.format(
              "The producer sends records of up to %s (max.request.size), but %s accepts only %s."
                  + " The brokers will refuse larger ones.",
              Words.count(requestSize, "byte"), topic, Words.number(limits.limit()));
      String fix =
          "Set max.message.bytes="
              + requestSize
              + " on the topic once its consumers can fetch that, or lower max.request.size.";
      findings.add(link(topic, "max.request.size", requestSize, limits, message).fix(fix).build());
    } else if (requestSize < limits.limit() && limits.limit() > FetchFindings.STOCK_LIMIT) {
      String follows =
          "The producer refuses larger records, even those that would compress to less.";
      findings.add(below(topic, "max.request.size", requestSize, limits, follows, "producer"));
    }
    return findings;
  }

  /** The brokers' own sizes against the topic's limit. */
  public static List<Finding> brokerLinks(String topic, TopicLimits limits) {
    List<Finding> findings = new ArrayList<>();
    BrokerLimits broker = limits.broker();
    long request = broker.requestSize();
    if (request > 0 && request < limits.limit()) {
      String follows = "The brokers hang up on a producer that sends a larger record.";
      findings.add(below(topic, "socket.request.max.bytes", request, limits, follows, "brokers"));
    }
    long replica = broker.replicaFetchSize();
    // From 0.10.1 a follower gets a first record of any size.
    if (broker.isOld() && limits.replicated() && replica > 0 && replica < limits.limit()) {
      String follows = "Followers cannot copy a larger record, and fall out of sync at it.";
      findings.add(below(topic, "replica.fetch.max.bytes", replica, limits, follows, "brokers"));
    }
    return findings;
  }

  /** A broker cuts each response at its own size. Only a newer client gets a larger record. */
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
        String.format(
            "%s accepts records of up to %s, but %s is %s. %s",
            topic, Words.count(limits.limit(), "byte"), property, Words.number(size), follows);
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
