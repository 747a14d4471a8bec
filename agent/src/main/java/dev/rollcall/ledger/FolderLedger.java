package dev.rollcall.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rollcall.findings.Words;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.worker.Worker;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A ledger in a folder. A worker touches the disk, because a network mount can hang for ever. */
final class FolderLedger extends TreeLedger {
  private static final String DRAFT_SUFFIX = ".draft";
  private static final int CLAIM_TRIES = 5;
  private static final long CLAIM_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private final File root;
  private final long patienceMillis;
  private final Worker worker = new Worker("rollcall-ledger");
  private final String draftName =
      Long.toHexString(ThreadLocalRandom.current().nextLong()) + DRAFT_SUFFIX;

  // The worker alone uses these.
  private final Map<LedgerKey, FileClaim> held = new HashMap<>();
  private final Set<LedgerKey> granted = new HashSet<>();
  private boolean closed;

  FolderLedger(File root, long patienceMillis) {
    this.root = root.getAbsoluteFile();
    this.patienceMillis = patienceMillis;
  }

  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    Optional<byte[]> bytes = onDisk("read", () -> contentOf(Layout.pathOf(key), Layout.ENTRY));
    return bytes.isPresent() ? EntryFormat.read(bytes.get()) : null;
  }

  @Override
  public boolean isShared(LedgerKey key) throws IOException {
    return onDisk("read", () -> contentOf(Layout.pathOf(key), Layout.SHARED)).isPresent();
  }

  private Optional<byte[]> contentOf(String path, String name) throws IOException {
    try {
      Path file = folderOf(path).resolve(name);
      // What is too large to be an entry reads as a torn one.
      return Optional.of(
          Files.size(file) > Envelope.MOST_BYTES ? new byte[0] : Files.readAllBytes(file));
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

  @Override
  public Claim claim(LedgerKey key) throws IOException {
    return onDisk("written", () -> take(key));
  }

  private Claim take(LedgerKey key) {
    try {
      FileClaim earlier = held.get(key);
      if (earlier != null) {
        if (earlier.isIntact()) {
          return Claim.HELD;
        }
        held.remove(key);
        earlier.release();
      }
      Path folder = folderOf(Layout.pathOf(key));
      FileClaim claim = takePatiently(folder);
      if (claim == null) {
        markShared(folder);
        return Claim.TAKEN;
      }
      held.put(key, claim);
      granted.add(key);
      deleteDrafts(folder);
      return Claim.HELD;
    } catch (IOException | InvalidPathException refused) {
      return Claim.UNWRITABLE;
    }
  }

  /** A job that lists or prunes holds the lock for a moment, and is no rival. */
  private static @Nullable FileClaim takePatiently(Path folder) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        FileClaim claim = FileClaim.take(Files.createDirectories(folder));
        if (claim != null || tries == CLAIM_TRIES) {
          return claim;
        }
      } catch (NoSuchFileException pruned) {
        if (tries == CLAIM_TRIES) {
          throw pruned;
        }
      }
      LockSupport.parkNanos(CLAIM_PAUSE_NANOS);
    }
  }

  private static void markShared(Path folder) {
    try {
      Files.write(folder.resolve(Layout.SHARED), Layout.SHARED_NOTE.getBytes(US_ASCII));
    } catch (IOException ignored) {
      // The claim is taken, whether or not the disk has room to say so.
    }
  }

  /** A run that was killed in mid-write leaves one. */
  private static void deleteDrafts(Path folder) throws IOException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, "*" + DRAFT_SUFFIX)) {
      for (Path draft : drafts) {
        Files.deleteIfExists(draft);
      }
    }
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    byte[] bytes = EntryFormat.write(key, entry);
    if (!onDisk("written", () -> replace(key, bytes))) {
      throw new IOException("another running job has claimed " + placeOf(key));
    }
  }

  /** It does not sync: after a power cut an entry is old or torn, and either only repeats. */
  private boolean replace(LedgerKey key, byte[] bytes) throws IOException {
    if (granted.contains(key) && take(key) == Claim.TAKEN) {
      return false;
    }
    Path folder = folderOf(Layout.pathOf(key));
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path draft = Files.write(folder.resolve(draftName), bytes);
    Files.move(draft, folder.resolve(Layout.ENTRY), StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  @Override
  public void release(LedgerKey key) {
    worker.run(
        () -> {
          granted.remove(key);
          Optional.ofNullable(held.remove(key)).ifPresent(FileClaim::release);
        },
        patienceMillis);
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
              contentOf(path, Layout.ENTRY)
                  .ifPresent(bytes -> found.add(new Stored(path, bytes, writtenAt, 0)));
            }
          }
          return found;
        });
  }

  private long writtenAt(String path) {
    return new File(placeOf(path), Layout.ENTRY).lastModified();
  }

  @Override
  boolean isClaimed(String path) throws IOException {
    return onDisk("read", () -> FileClaim.isHeld(folderOf(path)));
  }

  @Override
  void remove(Stored entry) throws IOException {
    Path folder = folderOf(entry.path);
    onDisk(
        "written",
        () -> {
          FileClaim claim = Files.isWritable(folder) ? FileClaim.take(folder) : null;
          if (claim == null) {
            return false;
          }
          try {
            if (writtenAt(entry.path) != entry.writtenAt
                || Files.exists(folder.resolve(Layout.SHARED))) {
              return false;
            }
            Files.delete(folder.resolve(Layout.ENTRY));
            deleteDrafts(folder);
            Files.delete(folder.resolve(Layout.CLAIM));
          } finally {
            claim.release();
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
    worker.run(
        () -> {
          closed = true;
          held.values().forEach(FileClaim::release);
          held.clear();
        },
        patienceMillis);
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
          patienceMillis);
    } catch (TimeoutException hung) {
      throw new IOException("the folder " + root + " does not answer", hung);
    } catch (ExecutionException failure) {
      throw new IOException(
          "the folder " + root + " cannot be " + verb + " (" + Words.cause(failure) + ")", failure);
    }
  }
}
