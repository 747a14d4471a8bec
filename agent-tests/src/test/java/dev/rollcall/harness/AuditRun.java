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
    List<String> records = new ArrayList<>();
    String ranges =
        "\"topic\":\"" + topic + "\",\"partition\":(\\d+)[^}]*\"" + kind + "\":([^\"}]*)";
    for (MatchResult partition : matches(ranges, json)) {
      for (MatchResult range : matches("\\[(\\d+),(\\d+)]", partition.group(2))) {
        LongStream.range(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)))
            .forEach(offset -> records.add(topic + "/" + partition.group(1) + "/" + offset));
      }
    }
    return records;
  }

  private static List<MatchResult> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }
}
