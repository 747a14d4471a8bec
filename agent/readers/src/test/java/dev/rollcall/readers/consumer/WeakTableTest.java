package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class WeakTableTest {
  /** There are more keys than slots, so they push each other out. */
  @Property(tries = 50, seed = "1")
  void itHoldsWhatAMapDoes(@ForAll @Size(600) List<@IntRange(max = 99) Integer> steps) {
    List<Object> keys = Stream.generate(Object::new).limit(100).toList();
    WeakTable<Integer> table = new WeakTable<>();
    Map<Object, Integer> map = new HashMap<>();
    for (int step = 0; step < steps.size(); step++) {
      Object key = keys.get(steps.get(step));
      if (step % 3 == 0) {
        assertThat(table.put(key, step)).isEqualTo(map.put(key, step));
      }
      assertThat(table.get(key)).isEqualTo(map.get(key));
    }
  }
}
