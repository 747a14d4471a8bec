package dev.rollcall.support.reflect;

import dev.rollcall.model.Partition;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Converts to and from one class loader's {@code TopicPartition}, or 0.8's twin of it. */
@RequiredArgsConstructor
public final class TopicPartitions {
  private final Class<?> type;

  /** The converter for a consumer class, wherever its package was relocated to. */
  public static TopicPartitions beside(Class<?> consumer) {
    String name = consumer.getName();
    String root = name.substring(0, name.lastIndexOf("clients.consumer."));
    return new TopicPartitions(
        Reflect.load(consumer.getClassLoader(), root + "common.TopicPartition"));
  }

  public static Partition read(Object theirs) {
    String topic = (String) Reflect.call(theirs, "topic");
    return new Partition(topic, (Integer) Reflect.call(theirs, "partition"));
  }

  /** Reads a collection, or the array that 0.9 and Scala use in its place. */
  public static List<Partition> readAll(Object theirs) {
    Collection<?> all =
        theirs instanceof Object[] ? Arrays.asList((Object[]) theirs) : (Collection<?>) theirs;
    return all.stream().map(TopicPartitions::read).collect(Collectors.toList());
  }

  public static Map<Partition, Long> readOffsets(Map<?, ?> theirs) {
    Map<Partition, Long> offsets = new HashMap<>();
    theirs.forEach((key, offset) -> offsets.put(read(key), ((Number) offset).longValue()));
    return offsets;
  }

  public Object write(Partition partition) {
    return Reflect.create(type, partition.topic(), partition.number());
  }

  /** A new list with the job's partitions and then these. */
  public List<Object> append(Collection<?> theirs, Collection<Partition> more) {
    Set<Object> all = new LinkedHashSet<>(theirs);
    more.forEach(partition -> all.add(write(partition)));
    return new ArrayList<>(all);
  }

  /** The list as the array that 0.9 takes. */
  public Object[] toArray(List<Object> theirs) {
    return theirs.toArray((Object[]) Array.newInstance(type, 0));
  }
}
