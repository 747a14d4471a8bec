package dev.rollcall.core.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.partitions.Shards.Shard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ShardsTest {
  /** The list gives each partition's job. */
  @Property(seed = "1", tries = 300)
  void suggestedSharesKeepWhatEachHasAndReadEveryPartitionOnce(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 3) Integer> owners,
      @ForAll @IntRange(max = 20) int growth) {
    Map<Integer, Set<Integer>> own = new TreeMap<>();
    IntStream.range(0, owners.size())
        .forEach(n -> own.computeIfAbsent(owners.get(n), job -> new TreeSet<>()).add(n));
    List<Shard> shards = new ArrayList<>();
    own.forEach((job, partitions) -> shards.add(new Shard("job-" + job, partitions, partitions)));
    int count = owners.size() + growth;

    Map<String, Share> shares = Shards.split("orders", count, shards);

    shards.forEach(
        shard -> assertThat(shares.get(shard.job()).among(count)).containsAll(shard.own()));
    assertThat(shares.values().stream().flatMap(share -> share.among(count).stream()).sorted())
        .isEqualTo(IntStream.range(0, count).boxed().toList());
    Collections.reverse(shards);
    assertThat(Shards.split("orders", count, shards)).hasToString(shares.toString());
  }
}
