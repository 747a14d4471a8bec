package dev.rollcall.store.backend;

import dev.rollcall.model.findings.Words;
import dev.rollcall.store.backend.HadoopFiles.Status;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A store on any file system that Hadoop knows. A worker calls it, since it retries for minutes.
 */
final class HadoopStore implements Store {
  private static final String DRAFT_SUFFIX = ".draft";

  /** A younger draft may belong to a write that is under way. */
  private static final long STALE_DRAFT_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** The first call loads Hadoop's classes and logs in. */
  private static final long FIRST_CALL_MILLIS = 20_000;

  /** A larger file reads as empty, so that a stray one cannot exhaust the job's heap. */
  private static final int MAX_BYTES = 32 << 20;

  private final String address;
  private final long timeoutMillis;
  private final Worker worker = new Worker("rollcall-hadoop");
  private volatile String root;
  private volatile boolean calledBefore;
  private volatile boolean closed;

  // The worker alone uses these.
  private final Set<String> prepared = new HashSet<>();
  private @Nullable HadoopFiles connection;

  HadoopStore(String address, long timeoutMillis) {
    this.address = address;
    this.root = address;
    this.timeoutMillis = timeoutMillis;
  }

  @Override
  public List<Item> getAll(List<String> keys) throws IOException {
    List<Item> found = new ArrayList<>();
    for (String key : keys) {
      call("read", files -> itemAt(files, key)).ifPresent(found::add);
    }
    return found;
  }

  private static Optional<Item> itemAt(HadoopFiles files, String key) {
    Status status = files.status(key);
    if (status == null || status.isFolder) {
      return Optional.empty();
    }
    return Optional.ofNullable(status.size > MAX_BYTES ? new byte[0] : files.read(key, MAX_BYTES))
        .map(bytes -> new Item(key, bytes, status.writtenAt, 0));
  }

  @Override
  public List<String> list(String key) throws IOException {
    List<String> names = new ArrayList<>();
    call("read", files -> files.list(key)).forEach(status -> names.add(status.name));
    names.removeIf(name -> name.endsWith(DRAFT_SUFFIX));
    return names;
  }

  @Override
  public void put(String key, byte[] bytes) throws IOException {
    call("written", files -> replace(files, key, bytes));
  }

  private boolean replace(HadoopFiles files, String key, byte[] bytes) {
    if (files.isObjectStore) {
      files.write(key, bytes);
      return true;
    }
    String folder = Keys.folderOf(key);
    if (!prepared.contains(folder)) {
      prepare(files, folder);
      prepared.add(folder);
    }
    String draft =
        folder + "/" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + DRAFT_SUFFIX;
    try {
      files.write(draft, bytes);
      files.renameOver(draft, key);
    } catch (RuntimeException failure) {
      tolerate(() -> files.delete(draft));
      throw failure;
    }
    return true;
  }

  /** The first user of a root that is open to all must not close it to the others. */
  private static void prepare(HadoopFiles files, String folder) {
    String shared = folder.split("/", -1)[0];
    if (files.status(shared) == null) {
      tolerate(() -> files.makeLikeRoot(shared));
    }
    deleteStaleDrafts(files, folder);
  }

  /** A run that was killed in mid-write leaves one. */
  private static void deleteStaleDrafts(HadoopFiles files, String folder) {
    for (Status status : files.list(folder)) {
      if (status.name.endsWith(DRAFT_SUFFIX)
          && System.currentTimeMillis() - status.writtenAt > STALE_DRAFT_MILLIS) {
        tolerate(() -> files.delete(folder + "/" + status.name));
      }
    }
  }

  @Override
  public void delete(Item item) throws IOException {
    call("written", files -> deleteIfUnchanged(files, item));
  }

  private static boolean deleteIfUnchanged(HadoopFiles files, Item item) {
    Item now = itemAt(files, item.key).orElse(null);
    if (now == null || now.writtenAt != item.writtenAt || !Arrays.equals(now.bytes, item.bytes)) {
      return false;
    }
    files.delete(item.key);
    deleteStaleDrafts(files, Keys.folderOf(item.key));
    for (String folder : Keys.ownFoldersOf(item.key)) {
      if (!files.list(folder).isEmpty()) {
        break;
      }
      tolerate(() -> files.delete(folder));
    }
    return true;
  }

  /** The home folder and the default host show once the file system has been opened. */
  @Override
  public String placeOf(String key) {
    return key.isEmpty() || root.endsWith("/") ? root + key : root + "/" + key;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void close() {
    closed = true;
    worker.later(this::disconnect);
    worker.retire();
  }

  private <T> T call(String verb, Function<HadoopFiles, T> work) throws IOException {
    Hadoop hadoop = Hadoop.current();
    if (!hadoop.isPresent()) {
      throw new IOException(
          "no store can serve " + address + ", since Hadoop is not on the class path");
    }
    long patience = calledBefore ? timeoutMillis : Math.max(timeoutMillis, FIRST_CALL_MILLIS);
    try {
      return worker.call(() -> hadoop.call(() -> connected(hadoop, work)), patience);
    } catch (TimeoutException hung) {
      throw new IOException(root + " does not answer", hung);
    } catch (ExecutionException failure) {
      throw explained(verb, failure);
    } finally {
      calledBefore = true;
    }
  }

  /** The job may have closed all file systems or logged in anew, so a used one gets a successor. */
  private <T> T connected(Hadoop hadoop, Function<HadoopFiles, T> work) {
    if (closed) {
      throw new IllegalStateException("it is no longer in use");
    }
    HadoopFiles used = connection;
    if (used != null && used.hadoop == hadoop) {
      try {
        return work.apply(used);
      } catch (RuntimeException failure) {
        if (isDenial(failure)) {
          throw failure;
        }
      }
    }
    disconnect();
    HadoopFiles fresh = new HadoopFiles(hadoop, address);
    connection = fresh;
    root = fresh.root;
    return work.apply(fresh);
  }

  private void disconnect() {
    HadoopFiles used = connection;
    connection = null;
    if (used != null) {
      tolerate(used::close);
    }
  }

  private IOException explained(String verb, ExecutionException failure) {
    // A server's message goes on with its stack trace.
    String cause = Words.cause(failure).split("\\R", 2)[0];
    if (cause.contains("No FileSystem for scheme")) {
      return new IOException(
          "no store can serve " + address + ", since Hadoop knows no such file system", failure);
    }
    String clause = root + " cannot be " + verb + " (" + cause + ")";
    return isDenial(failure)
        ? new DeniedException(clause, failure)
        : new IOException(clause, failure);
  }

  /** A failed login is an {@code AccessControlException} too, but concerns all keys. */
  private static boolean isDenial(Throwable failure) {
    String cause = Words.cause(failure);
    return cause.contains("Permission denied") || cause.startsWith("AccessDeniedException");
  }

  /** For tidying, which another run may be doing too. A fault that matters fails the next call. */
  private static void tolerate(Runnable tidying) {
    try {
      tidying.run();
    } catch (RuntimeException ignored) {
      // Nothing depends on it.
    }
  }
}
