package dev.rollcall.store.findings;

import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the account of streams that leave a node, as one ended stream for each topic. */
final class EarlierRuns {
  static final String RUN = "earlier";

  private EarlierRuns() {}

  /** Folding a stream a second time changes nothing, since a write may be repeated. */
  static List<StoredStream> fold(String job, List<StoredStream> streams) throws IOException {
    Accounts accounts = new Accounts();

    Map<TopicAccount, Instant> times = new HashMap<>();
    streams.sort(Comparator.comparing(stream -> stream.status.stateTime()));
    for (StoredStream stream : streams) {
      StreamSnapshot state = stream.status.state();
      if (state != null) {
        accounts.add(job, stream.status.run, stream.status.name, stream.status.stateTime(), state);
        for (TopicSnapshot topic : state.topicsWithAnAccount()) {
          TopicAccount account = accounts.of(job, state, topic);

          times.put(account, stream.status.stateTime());
        }
      }
    }
    List<String> lines = new ArrayList<>();
    for (TopicAccount account : accounts.of(job)) {
      String name = account.topic() + "@" + account.cluster() + "#" + (account.slot() + 1);
      Instant time = times.getOrDefault(account, Instant.EPOCH);
      StreamSnapshot state = stateOf(account);
      for (String event : Arrays.asList("opened", "state", "closed")) {
        Map<String, Object> details =
            event.equals("state") ? Collections.singletonMap(event, state) : Collections.emptyMap();
        lines.add(EventLine.of(event, job, RUN, name, time, details));
      }
    }
    return StoredStream.parse(lines);
  }

  private static StreamSnapshot stateOf(TopicAccount account) {
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = account.topic();
    topic.account = account.snapshot();
    StreamSnapshot state = new StreamSnapshot();
    state.cluster = account.cluster();
    state.topics.add(topic);
    return state;
  }
}
