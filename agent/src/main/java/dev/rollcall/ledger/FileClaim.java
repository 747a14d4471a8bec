package dev.rollcall.ledger;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a claim file. It ends with the process, however that dies. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class FileClaim {
  /** Closing any descriptor of a file drops the process's lock, so a held file is never opened. */
  private static final Map<Path, FileClaim> HELD_IN_THIS_JVM = new ConcurrentHashMap<>();

  private final Path file;
  private @Nullable FileChannel channel;
  private @Nullable Object identity;

  /** Returns null if the entry in this folder is claimed already. */
  static @Nullable FileClaim take(Path folder) throws IOException {
    FileClaim claim = new FileClaim(folder.toRealPath().resolve(Layout.CLAIM));
    if (HELD_IN_THIS_JVM.putIfAbsent(claim.file, claim) != null) {
      return null;
    }
    boolean locked = false;
    try {
      locked = claim.lock();
      return locked ? claim : null;
    } finally {
      if (!locked) {
        claim.release();
      }
    }
  }

  /** Whether a process holds the claim. It creates nothing. */
  static boolean isHeld(Path folder) {
    try {
      FileClaim probe = new FileClaim(folder.toRealPath().resolve(Layout.CLAIM));
      if (HELD_IN_THIS_JVM.putIfAbsent(probe.file, probe) != null) {
        return true;
      }
      try {
        probe.channel = FileChannel.open(probe.file, StandardOpenOption.READ);
        return probe.channel.tryLock(0, Long.MAX_VALUE, true) == null;
      } finally {
        probe.release();
      }
    } catch (IOException neverClaimed) {
      return false;
    }
  }

  private boolean lock() throws IOException {
    channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    identity = currentIdentity();
    return channel.tryLock() != null;
  }

  /** False once a person has deleted the file, after which the lock keeps nobody out. */
  boolean isIntact() throws IOException {
    try {
      return Objects.equals(identity, currentIdentity());
    } catch (NoSuchFileException deleted) {
      return false;
    }
  }

  private @Nullable Object currentIdentity() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  void release() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Nothing was written, and the descriptor is gone even so.
    } finally {
      HELD_IN_THIS_JVM.remove(file, this);
    }
  }
}
