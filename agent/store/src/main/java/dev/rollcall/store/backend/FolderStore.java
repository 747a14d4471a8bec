package dev.rollcall.store.backend;

import dev.rollcall.model.findings.Words;
import dev.rollcall.support.worker.Worker;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A store in a folder. A worker touches the disk, because a network mount can hang for ever. */
final class FolderStore implements Store {
  private static final String DRAFT_SUFFIX = ".draft";

  /** A younger draft may belong to a write that is under way. */
  private static final long STALE_DRAFT_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** A larger file reads as empty, so that a stray one cannot exhaust the job's heap. */
  private static final int MAX_BYTES = 32 << 20;

  private final File root;
  private final long timeoutMillis;
  private final Worker worker = new Worker("rollcall-folder");
  private final String draftName =
      Long.toHexString(ThreadLocalRandom.current().nextLong()) + DRAFT_SUFFIX;

  // The worker alone uses these.
  private final Set<Path> tidied = new HashSet<>();
  private boolean closed;

  FolderStore(File root, long timeoutMillis) {
    this.root = root.getAbsoluteFile();
    this.timeoutMillis = timeoutMillis;
  }

  @Override
  public List<Item> getAll(List<String> keys) throws IOException {
    return onDisk(
        "read",
        () -> {
          List<Item> found = new ArrayList<>();
          for (String key : keys) {
            Item item = itemAt(key);
            if (item != null) {
              found.add(item);
            }
          }
          return found;
        });
  }

  private @Nullable Item itemAt(String key) throws IOException {
    try {
      Path file = pathOf(key);
      BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
      byte[] bytes = about.size() > MAX_BYTES ? new byte[0] : Files.readAllBytes(file);
      return new Item(key, bytes, about.lastModifiedTime().toMillis(), 0);
    } catch (NoSuchFileException | InvalidPathException missing) {
      return null;
    } catch (IOException failure) {
      if (cannotExist(root.toPath())) {
        return null;
      }
      throw failure;
    }
  }

  @Override
  public List<String> list(String key) throws IOException {
    return onDisk("read", () -> namesIn(key));
  }

  private List<String> namesIn(String key) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(pathOf(key))) {
      files.forEach(file -> names.add(String.valueOf(file.getFileName())));
    } catch (NoSuchFileException | InvalidPathException missing) {
      return names;
    } catch (IOException failure) {
      boolean isFile = failure instanceof NotDirectoryException;
      if (key.isEmpty() ? root.exists() : !isFile && !cannotExist(root.toPath())) {
        throw failure;
      }
    }
    names.removeIf(name -> name.endsWith(DRAFT_SUFFIX));
    return names;
  }

  /** Whether a file, or a folder closed to this user, stands in the way of the root itself. */
  private static boolean cannotExist(Path folder) {
    try {
      return !Files.readAttributes(folder, BasicFileAttributes.class).isDirectory();
    } catch (AccessDeniedException closedAbove) {
      return true;
    } catch (IOException other) {
      return folder.getParent() != null && cannotExist(folder.getParent());
    }
  }

  @Override
  public void put(String key, byte[] bytes) throws IOException {
    onDisk(
        "written",
        () -> {
          try {
            return replace(pathOf(key), bytes);
          } catch (NoSuchFileException anotherRunDeletedTheEmptyFolder) {
            return replace(pathOf(key), bytes);
          }
        });
  }

  /** It does not sync: after a power cut the bytes are old or torn, which their format shows. */
  private Path replace(Path file, byte[] bytes) throws IOException {
    Path folder = folderOf(file);
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    if (tidied.add(folder)) {
      deleteStaleDrafts(folder);
    }
    Path draft = Files.write(folder.resolve(draftName), bytes);
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** A run that was killed in mid-write leaves one. */
  private static void deleteStaleDrafts(Path folder) throws IOException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, "*" + DRAFT_SUFFIX)) {
      for (Path draft : drafts) {
        if (System.currentTimeMillis() - draft.toFile().lastModified() > STALE_DRAFT_MILLIS) {
          Files.deleteIfExists(draft);
        }
      }
    }
  }

  @Override
  public void delete(Item item) throws IOException {
    onDisk("written", () -> deleteIfUnchanged(item));
  }

  private boolean deleteIfUnchanged(Item item) throws IOException {
    Item now = itemAt(item.key);
    if (now == null || now.writtenAt != item.writtenAt || !Arrays.equals(now.bytes, item.bytes)) {
      return false;
    }
    Path file = pathOf(item.key);
    Files.deleteIfExists(file);
    try {
      deleteStaleDrafts(folderOf(file));
    } catch (NoSuchFileException anotherRunWasFaster) {
      return true;
    }
    // Each goes only if it is empty.
    return Keys.ownFoldersOf(item.key).stream().allMatch(key -> new File(root, key).delete());
  }

  @Override
  public String placeOf(String key) {
    return new File(root, key).getPath();
  }

  @Override
  public void close() {
    worker.run(() -> closed = true, timeoutMillis);
    worker.retire();
  }

  private Path pathOf(String key) {
    return new File(root, key).toPath();
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNull(file.getParent());
  }

  private <T> T onDisk(String verb, Callable<T> work) throws IOException {
    try {
      return worker.call(
          () -> {
            if (closed) {
              throw new IOException("it is no longer in use");
            }
            return work.call();
          },
          timeoutMillis);
    } catch (TimeoutException hung) {
      throw new IOException("the folder " + root + " does not answer", hung);
    } catch (ExecutionException failure) {
      String clause =
          "the folder " + root + " cannot be " + verb + " (" + Words.cause(failure) + ")";
      throw failure.getCause() instanceof AccessDeniedException
          ? new DeniedException(clause, failure)
          : new IOException(clause, failure);
    }
  }
}
