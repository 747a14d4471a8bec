package dev.rollcall.support.reflect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scala's collections by reflection, since their signatures differ from 2.10 to 2.13. */
public final class Scala {
  private Scala() {}

  public static List<Object> list(Object iterable) {
    List<Object> items = new ArrayList<>();
    Object iterator = Reflect.call(iterable, "iterator");
    while ((Boolean) Reflect.call(iterator, "hasNext")) {
      items.add(Reflect.call(iterator, "next"));
    }
    return items;
  }

  /** Reads a map or any other collection of pairs, without those whose value is null. */
  public static Map<Object, Object> map(Object pairs) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Object pair : list(pairs)) {
      Object value = Reflect.callOrNull(pair, "_2");
      if (value != null) {
        entries.put(Reflect.call(pair, "_1"), value);
      }
    }
    return entries;
  }

  public static int size(Object collection) {
    return (Integer) Reflect.call(collection, "size");
  }

  public static @Nullable Object get(Object map, Object key) {
    Object option = Reflect.call(map, "get", key);
    return (Boolean) Reflect.call(option, "isDefined") ? Reflect.call(option, "get") : null;
  }

  /** A new map; the given one is immutable. */
  public static Object updated(Object map, Object key, Object value) {
    return Reflect.call(map, "updated", key, value);
  }
}
