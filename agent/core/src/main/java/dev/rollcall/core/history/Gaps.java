package dev.rollcall.core.history;

import dev.rollcall.model.TopicRanges;

/** Offsets that a reader has passed without reading them, by what is known of them. */
final class Gaps {
  final TopicRanges explained = new TopicRanges();
  final TopicRanges inFlight = new TopicRanges();
  final TopicRanges doubted = new TopicRanges();
  final TopicRanges skipped = new TopicRanges();
}
