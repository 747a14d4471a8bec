package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.ledger.TreeLedger.Stored;
import dev.rollcall.support.worker.Worker;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A ledger in a folder. A worker touches the disk, because a network mount can hang for ever. */
final class FolderLedger extends TreeLedger {
  private static final String DRAFT_SUFFIX = ".draft";

  /** A younger draft may belong to a write that is under way. */
  private static final long STALE_DRAFT_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final File root;
  private final long timeoutMillis;
  private final Worker worker = new Worker("rollcall-ledger");
  private final String draftName =
      Long.toHexString(ThreadLocalRandom.current().nextLong()) + DRAFT_SUFFIX;

  // The worker alone uses these.
  private final Set<Path> tidied = new HashSet<>();
  private boolean closed;

  FolderLedger(File root, long timeoutMillis) {
    this.root = root.getAbsoluteFile();
    this.timeoutMillis = timeoutMillis;
  }

  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    Optional<byte[]> bytes = onDisk("read", () -> contentOf(Layout.pathOf(key)));
    return bytes.isPresent() ? EntryFormat.read(bytes.get()) : null;
  }

  private Optional<byte[]> contentOf(String path) throws IOException {
    try {
      Path file = folderOf(path).resolve(Layout.ENTRY);
      // What is too large to be an entry reads as a torn one.
      return Optional.of(
          Files.size(file) > Envelope.MAX_BYTES ? new byte[0] : Files.readAllBytes(file));
    } catch (NoSuchFileException | InvalidPathException missing) {
      return Optional.empty();
    } catch (IOException failure) {
      if (cannotExist(root.toPath())) {
        return Optional.empty();
      }
      throw failure;
    }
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
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    byte[] bytes = EntryFormat.write(key, entry);
    onDisk("written", () -> replace(folderOf(Layout.pathOf(key)), bytes));
  }

  /** It does not sync: after a power cut an entry is old or torn, and neither skips a record. */
  private Path replace(Path folder, byte[] bytes) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    if (tidied.add(folder)) {
      deleteStaleDrafts(folder);
    }
    Path draft = Files.write(folder.resolve(draftName), bytes);
    return Files.move(draft, folder.resolve(Layout.ENTRY), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  List<String> children(String path) throws IOException {
    String[] names =
        onDisk("read", () -> Optional.ofNullable(new File(root, path).list())).orElse(null);
    if (names == null && path.isEmpty() && onDisk("read", root::exists)) {
      throw new IOException("the folder " + root + " cannot be listed");
    }
    return names == null ? Collections.emptyList() : Arrays.asList(names);
  }

  @Override
  List<Stored> readAll(List<String> paths) throws IOException {
    return onDisk(
        "read",
        () -> {
          List<Stored> found = new ArrayList<>();
          for (String path : paths) {
            // It is 0 for a missing file, and for one in a folder that is closed to this user.
            long writtenAt = writtenAt(path);
            if (writtenAt > 0 && Files.isReadable(folderOf(path).resolve(Layout.ENTRY))) {
              contentOf(path).ifPresent(bytes -> found.add(new Stored(path, bytes, writtenAt, 0)));
            }
          }
          return found;
        });
  }

  private long writtenAt(String path) {
    return new File(placeOf(path), Layout.ENTRY).lastModified();
  }

  @Override
  void remove(Stored entry) throws IOException {
    Path folder = folderOf(entry.path);
    onDisk(
        "written",
        () -> {
          if (!Files.isWritable(folder) || writtenAt(entry.path) != entry.writtenAt) {
            return false;
          }
          try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
              Files.deleteIfExists(file);
            }
          }
          // Each goes only if it is empty.
          return folder.toFile().delete() && folder.resolve("..").normalize().toFile().delete();
        });
  }

  @Override
  String placeOf(String path) {
    return new File(root, path).getPath();
  }

  @Override
  public void close() {
    worker.run(() -> closed = true, timeoutMillis);
    worker.retire();
  }

  private Path folderOf(String path) {
    return new File(root, path).toPath();
  }

  private <T> T onDisk(String verb, Callable<T> work) throws IOException {
    try {
      return worker.call(
          () -> {
            if (closed) {
              throw new IOException("the ledger is closed");
            }
            return work.call();
          },
          timeoutMillis);
    } catch (TimeoutException hung) {
      throw new IOException("the folder " + root + " does not answer", hung);
    } catch (ExecutionException failure) {
      throw new IOException(
          "the folder " + root + " cannot be " + verb + " (" + Words.cause(failure) + ")", failure);
    }
  }
}
