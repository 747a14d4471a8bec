package dev.rollcall.readers.hooks;

import dev.rollcall.readers.consumer.CommitFilter;
import java.util.Collections;
import java.util.List;

/** A consumer's {@code SubscriptionState}, from which it takes the positions that it commits. */
final class SubscriptionStateHooks {
  private SubscriptionStateHooks() {}

  static List<Hook> of(CommitFilter commits) {
    return Collections.singletonList(
        Hook.replacingResult(
            "allConsumed()", (state, offsets, n) -> commits.consumed(state, offsets)));
  }
}
