package dev.rollcall.readers.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the core, the runtime and the adapters' logic through seeded scripts on a fake clock, each
 * with and without the agent. {@code -Dseeds=100000} sets their number, and {@code -Dseed=17}
 * replays one with its trace.
 */
class SimulationTest {
  private static final long SEEDS = Long.getLong("seeds", 2_000);
  private static final int TRACE_LINES = 120;

  @Test
  void everySeedKeepsTheInvariants() {
    Long only = Long.getLong("seed");
    long[] broken =
        (only == null ? seeds().parallel() : LongStream.of(only))
            .filter(seed -> !failuresOf(seed, null).isEmpty())
            .toArray();

    assertThat(broken)
        .as(() -> broken.length + " seeds fail. " + report(broken[0], only == null))
        .isEmpty();
  }

  /** Rare orders of events, which the first 2,000 seeds do not have. */
  @ParameterizedTest
  @ValueSource(
      longs = {
        4_469, 5_507, 7_981, 9_634, 11_058, 13_174, 20_182, 25_444, 33_636, 46_886, 47_528, 55_765,
        62_789, 74_010, 77_591, 92_114, 97_625
      })
  void aRareSeedKeepsThemToo(long seed) {
    assertThat(failuresOf(seed, null)).as(() -> report(seed, true)).isEmpty();
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 0; seed < 50; seed++) {
      List<String> first = new ArrayList<>();
      List<String> second = new ArrayList<>();
      failuresOf(seed, first);
      failuresOf(seed, second);

      assertThat(first).isNotEmpty().isEqualTo(second);
    }
  }

  /** Two such files, from before and after a change, name the seeds whose behaviour it changed. */
  @Test
  @EnabledIfSystemProperty(named = "hashes", matches = ".+")
  void writesAHashOfEachTrace() throws IOException {
    List<String> hashes = seeds().parallel().mapToObj(SimulationTest::hashOf).toList();

    assertThat(Files.write(Path.of(System.getProperty("hashes")), hashes)).isNotEmptyFile();
  }

  /** A fifth of them have replays. */
  private static LongStream seeds() {
    return LongStream.concat(
        LongStream.range(0, SEEDS - SEEDS / 5),
        LongStream.range(Script.FIRST_REPLAY_SEED, Script.FIRST_REPLAY_SEED + SEEDS / 5));
  }

  private static String hashOf(long seed) {
    List<String> trace = new ArrayList<>();
    failuresOf(seed, trace);
    return seed + " " + UUID.nameUUIDFromBytes(String.join("\n", trace).getBytes(UTF_8));
  }

  static List<String> failuresOf(long seed, List<String> trace) {
    Script script = new Script(seed);
    World guarded = new World(script, true, trace).run();
    guarded.audit.conclude(new World(script, false, null).run());
    return guarded.audit.failures;
  }

  /** The trace ends at the first broken invariant. */
  static String report(long seed, boolean shortened) {
    List<String> trace = new ArrayList<>();
    failuresOf(seed, trace);
    List<String> lines = new ArrayList<>();
    Map<String, String> lastTold = new HashMap<>();
    trace.removeIf(line -> line.contains(" " + JvmInvariants.SHOWS));
    for (String line : trace) {
      String told = line.substring(7);
      String kind = told.replaceAll(" is told of (the)?.*", "$1");
      if (!told.equals(lastTold.put(kind, told)) || !told.contains(" is told ")) {
        lines.add(line);
      }
      if (line.contains("BROKEN")) {
        break;
      }
    }
    List<String> shown =
        lines.subList(shortened ? Math.max(0, lines.size() - TRACE_LINES) : 0, lines.size());
    return "Replay with -Dseed=" + seed + ": " + new Script(seed) + "\n" + String.join("\n", shown);
  }
}
