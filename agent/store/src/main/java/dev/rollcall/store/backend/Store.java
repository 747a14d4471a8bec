package dev.rollcall.store.backend;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes by key. A key is a path below the store's root, with {@code /} between its names. It is
 * safe for several threads, and each call ends in bounded time. An {@link IOException}'s message
 * names the cause in a clause that is fit for a finding, and a {@link DeniedException} concerns
 * only the keys that were asked for. A key's first name is shared by all jobs, and its second one,
 * with all below it, is one job's own.
 */
public interface Store extends Closeable {
  /** Null if there is none. It creates nothing. */
  default @Nullable Item get(String key) throws IOException {
    List<Item> found = getAll(Collections.singletonList(key));
    return found.isEmpty() ? null : found.get(0);
  }

  /** Replaces the bytes, wholly or not at all, and creates what is missing above them. */
  void put(String key, byte[] bytes) throws IOException;

  /** The names directly below a key, or below the root for an empty one. */
  List<String> list(String key) throws IOException;

  /** Deletes it unless it has been written since, and then the job's folders that are empty. */
  void delete(Item item) throws IOException;

  /** The key's full address, for a person. */
  String placeOf(String key);

  /** Those of them that exist. The caller bounds their number. */
  List<Item> getAll(List<String> keys) throws IOException;

  @Override
  void close();
}
