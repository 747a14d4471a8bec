package dev.rollcall.model.findings;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.PartitionState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A finding as JSON fields. Their names are public; {@code docs/formats.md} lists them. */
public final class FindingJson {
  /** The version of a line in the findings file. */
  public static final int VERSION = 1;

  private FindingJson() {}

  /** The fields that say which finding is meant. */
  public static Map<String, Object> identityOf(Finding finding) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("code", finding.code().name());
    fields.put("level", finding.level().name());
    String topic = finding.topic();
    if (topic != null) {
      fields.put("topic", topic);
    }
    if (!finding.subject().isEmpty()) {
      fields.put("subject", finding.subject());
    }
    return fields;
  }

  /** All fields, as maps, lists and plain values. */
  public static Map<String, Object> of(Finding finding) {
    Map<String, Object> fields = identityOf(finding);
    fields.put("message", finding.message());
    fields.put("fix", finding.fix());
    fields.put("numbers", finding.numbers());
    Map<String, List<Object>> rows = new TreeMap<>();
    for (PartitionState state : finding.partitions()) {
      Bounds log = state.bounds();
      List<@Nullable Object> row =
          Arrays.<@Nullable Object>asList(
              state.partition().number(), state.offset(), log.start(), log.end());
      rows.computeIfAbsent(state.partition().topic(), topic -> new ArrayList<>()).add(row);
    }
    fields.put("partitions", rows);
    if (!finding.ranges().isEmpty()) {
      fields.put("ranges", Collections.singletonMap(finding.topic(), finding.ranges().rows()));
    }
    return fields;
  }
}
