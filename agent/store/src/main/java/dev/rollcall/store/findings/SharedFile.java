package dev.rollcall.store.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file of lines that other JVMs append to as well, and that log rotation may take away. */
final class SharedFile {
  private static final int HEAD_BYTES = 1_024;
  private static final Pattern FIRST_ID = Pattern.compile("[^\n]*,\"order\":\\[\"(\\w+)\",");

  private final File file;
  private long lastLength;
  private @Nullable Object lastIdentity;

  SharedFile(File file) {
    this.file = file.getAbsoluteFile();
  }

  /** One write in append mode, which a local disk never mixes with another process's. */
  void appendLine(String line) throws IOException {
    File folder = file.getParentFile();
    if (folder != null && !folder.exists()) {
      Files.createDirectories(folder.toPath());
    }
    String text = (endsInMidLine() ? "\n" : "") + stamped(line) + "\n";
    try (OutputStream out = new FileOutputStream(file, true)) {
      out.write(text.getBytes(UTF_8));
    }
    lastLength = file.length();
    lastIdentity = identity();
  }

  /** Whether the lines appended so far are gone from it. It says so once. */
  boolean wasRotated() {
    boolean rotated =
        lastLength > 0 && (file.length() < lastLength || !Objects.equals(lastIdentity, identity()));
    if (rotated) {
      lastLength = 0;
    }
    return rotated;
  }

  /**
   * Says where in which file the line is written, which orders runs however their clocks are set
   * and their files are joined. A file has the id of its first line, which stems from that line's
   * time, job and run.
   */
  private String stamped(String line) {
    long length = file.length();
    String start = line;
    if (file.exists() && !file.isFile()) {
      return line;
    }
    if (length > 0) {
      try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
        byte[] head = new byte[(int) Math.min(length, HEAD_BYTES)];
        in.readFully(head);
        start = new String(head, UTF_8);
      } catch (IOException writeOnly) {
        return line;
      }
    }
    Matcher known = FIRST_ID.matcher(start);
    if (known.lookingAt()) {
      return Moment.stamp(line, known.group(1), length);
    }
    int end = start.indexOf(",\"stream\":");
    return end < 0
        ? line
        : Moment.stamp(line, Integer.toHexString(start.substring(0, end).hashCode()), length);
  }

  private @Nullable Object identity() {
    try {
      return Files.readAttributes(file.toPath(), BasicFileAttributes.class).fileKey();
    } catch (IOException gone) {
      return null;
    }
  }

  private boolean endsInMidLine() {
    if (!file.isFile() || file.length() == 0) {
      return false;
    }
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      in.seek(in.length() - 1);
      return in.read() != '\n';
    } catch (IOException writeOnly) {
      return false;
    }
  }
}
