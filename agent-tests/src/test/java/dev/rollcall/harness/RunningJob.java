package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A started job, and what its output says: records, batches and findings. Readable after its end.
 */
public final class RunningJob extends Child {
  // Not anchored: another thread's line may start before a line ends.
  private static final Pattern RECORD = Pattern.compile("Processed (\\S+) \\((\\d+) bytes\\)");
  private static final Pattern BATCH = Pattern.compile("Batch of (\\d+) records done");
  private static final int EMPTY_BATCHES_WHEN_IDLE = 3;

  private final List<String> records = new ArrayList<>();
  private final List<Integer> batches = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private int largestRecord;

  public RunningJob(List<String> command, Map<String, String> environment, Path log) {
    super(command, environment, log);
  }

  /** The identities of the records processed, in order and with repeats. */
  public List<String> records() {
    return now(() -> List.copyOf(records));
  }

  public List<String> records(Topic topic) {
    return records().stream().filter(id -> id.startsWith(topic + "/")).toList();
  }

  /** The size in bytes of the largest value processed. */
  public int largestRecord() {
    return now(() -> largestRecord);
  }

  /** The number of records in each finished batch or poll. */
  public List<Integer> batches() {
    return now(() -> List.copyOf(batches));
  }

  public List<Finding> findings() {
    return now(() -> List.copyOf(findings));
  }

  /** The texts of the findings with this code. */
  public List<String> findings(String code) {
    return findings().stream()
        .filter(finding -> finding.code().equals(code))
        .map(Finding::text)
        .toList();
  }

  public List<String> codes() {
    return findings().stream().map(Finding::code).toList();
  }

  /** The codes of the findings that name the topic. */
  public List<String> codes(Topic topic) {
    return findings().stream()
        .filter(finding -> finding.isAbout(topic))
        .map(Finding::code)
        .toList();
  }

  /** Waits for a finding with this code that mentions all of the given, and returns its text. */
  public String awaitFinding(String code, Object... mentions) {
    Supplier<Optional<String>> text =
        () ->
            findings(code).stream()
                .filter(each -> Stream.of(mentions).map(String::valueOf).allMatch(each::contains))
                .findFirst();
    await(code + " " + List.of(mentions), () -> text.get().isPresent());
    return text.get().orElseThrow();
  }

  /** Waits until at least this many records were processed. */
  public RunningJob awaitRecords(int count) {
    await(count + " records", () -> now(records::size) >= count);
    return this;
  }

  public RunningJob awaitRecords(Collection<String> identities) {
    await(
        identities.size() + " given records",
        () -> now(() -> new HashSet<>(records)).containsAll(identities));
    return this;
  }

  /** Waits for this many more batches. */
  public RunningJob awaitBatches(int count) {
    int target = batches().size() + count;
    await(count + " more batches", () -> batches().size() >= target);
    return this;
  }

  /**
   * Waits for a few empty batches in a row from now on: the job has read and saved all that it was
   * given. That says nothing of the agent, whose findings and ledger may come later.
   */
  public RunningJob awaitIdle() {
    int target = batches().size() + EMPTY_BATCHES_WHEN_IDLE;
    await("the job to be idle", () -> batches().size() >= target && isIdle());
    return this;
  }

  /** Whether the last few batches were empty. */
  public boolean isIdle() {
    List<Integer> all = batches();
    return all.size() >= EMPTY_BATCHES_WHEN_IDLE
        && all.stream().skip(all.size() - EMPTY_BATCHES_WHEN_IDLE).allMatch(size -> size == 0);
  }

  @Override
  void onLine(String line) {
    Matcher record = RECORD.matcher(line);
    if (record.find()) {
      records.add(record.group(1));
      largestRecord = Math.max(largestRecord, Integer.parseInt(record.group(2)));
    }
    Matcher batch = BATCH.matcher(line);
    if (batch.find()) {
      batches.add(Integer.valueOf(batch.group(1)));
    }
    if (line.contains("rollcall")) {
      Finding.in(line).ifPresent(findings::add);
    }
  }

  private synchronized <T> T now(Supplier<T> view) {
    readOn();
    return view.get();
  }
}
