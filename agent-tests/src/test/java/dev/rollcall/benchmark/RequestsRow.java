package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The requests of one regular look-up, as they arrive at the broker. */
final class RequestsRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    LookUps lookUps = new LookUps(lab.workspace, lab.tap());
    Topic wide = lab.broker().createTopic("many", Math.max(3, lab.sized(200)));
    Topic[] narrow =
        Stream.generate(() -> lab.broker().createTopic("few", 2)).limit(4).toArray(Topic[]::new);
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      List<String> few = lookUps.requests(Stack.CLIENT_3_9, jdk, narrow[0]);
      List<String> many = lookUps.requests(Stack.CLIENT_3_9, jdk, wide);
      List<String> shared = lookUps.requests(Stack.CLIENT_3_9, jdk, narrow);
      boolean lists =
          Stream.of(few, many, shared).anyMatch(each -> each.contains(RequestTap.ALL_TOPICS));
      String figure =
          Line.format(
              "%d for 2 partitions, %d for %d, %d for %d consumers; %s lists the cluster",
              few.size(),
              many.size(),
              wide.partitions(),
              shared.size(),
              narrow.length,
              lists ? "one" : "none");
      boolean holds = few.size() == many.size() && few.size() == shared.size() && !lists;
      lines.add(new Line("Requests per look-up", jdk, figure, "", "the same; no listing", holds));
    }
    return lines;
  }
}
