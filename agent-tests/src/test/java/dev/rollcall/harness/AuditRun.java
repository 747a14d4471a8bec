package dev.rollcall.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** One run of {@code audit --json} for one job, read by its documented fields. */
public record AuditRun(int status, String json) {
  public static AuditRun of(Workspace workspace, Object source) {
    Child audit = Rollcall.start(workspace, "audit", source, "--json");
    return new AuditRun(audit.awaitExit(), audit.output());
  }

  public String needsAgent() {
    return matches("\"needsAgent\":\"(\\w+)\"", json).get(0).group(1);
  }

  /** The identities of the topic's records that lie in ranges of this kind. */
  public List<String> records(Topic topic, String kind) {
    return ranges(topic, kind).stream()
        .flatMap(
            range ->
                LongStream.range(range[1], range[2])
                    .mapToObj(offset -> topic + "/" + range[0] + "/" + offset))
        .toList();
  }

  /** The same ranges, as {@code rollcall.replay} names them. */
  public List<String> asSetting(Topic topic, String kind) {
    return ranges(topic, kind).stream()
        .map(range -> topic + ":" + range[0] + "@" + range[1] + "-" + (range[2] - 1))
        .toList();
  }

  private List<long[]> ranges(Topic topic, String kind) {
    List<long[]> all = new ArrayList<>();
    String ranges =
        "\"topic\":\"" + topic + "\",\"partition\":(\\d+)[^}]*\"" + kind + "\":([^\"}]*)";
    for (MatchResult partition : matches(ranges, json)) {
      for (MatchResult range : matches("\\[(\\d+),(\\d+)]", partition.group(2))) {
        all.add(
            new long[] {
              Long.parseLong(partition.group(1)),
              Long.parseLong(range.group(1)),
              Long.parseLong(range.group(2))
            });
      }
    }
    return all;
  }

  private static List<MatchResult> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }
}
