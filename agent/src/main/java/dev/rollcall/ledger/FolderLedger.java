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
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A ledger in a folder. A worker touches the disk, because a network mount can hang for ever. */
final class FolderLedger implements Ledger {
  private static final String DRAFT_SUFFIX = ".draft";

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
    Optional<byte[]> bytes = onDisk("read", () -> contentOf(key, Layout.ENTRY));
    return bytes.isPresent() ? EntryFormat.read(bytes.get()) : null;
  }

  @Override
  public boolean isShared(LedgerKey key) throws IOException {
    return onDisk("read", () -> contentOf(key, Layout.SHARED)).isPresent();
  }

  private Optional<byte[]> contentOf(LedgerKey key, String name) throws IOException {
    try {
      Path file = folderOf(key).resolve(name);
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
      Path folder = Files.createDirectories(folderOf(key));
      FileClaim claim = FileClaim.take(folder);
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
    Path folder = folderOf(key);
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
  public String placeOf(LedgerKey key) {
    return new File(root, Layout.pathOf(key)).getPath();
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

  private Path folderOf(LedgerKey key) {
    return new File(placeOf(key)).toPath();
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
