package dev.rollcall.store.ledger;

import dev.rollcall.store.backend.Item;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names under a ledger's root, which are the same in every store. */
public final class Layout {
  private static final int READABLE_LENGTH = 40;
  private static final Pattern NAME = Pattern.compile("[a-z0-9_]+-[0-9a-f]{16}");
  private static final Pattern RUN = Pattern.compile(".*/run-[0-9a-f]{16}");

  private Layout() {}

  static String entryIn(String folder) {
    return folder + "/entry";
  }

  static String runIn(String folder, long runId) {
    return String.format(Locale.ROOT, "%s/run-%016x", folder, runId);
  }

  static boolean isRun(String key) {
    return RUN.matcher(key).matches();
  }

  static String folderOf(Item item) {
    return item.key.substring(0, item.key.lastIndexOf('/'));
  }

  /** {@code cluster/job/topic}, each part safe as a name anywhere. */
  static String pathOf(LedgerKey key) {
    return nameOf(key.cluster()) + "/" + nameOf(key.job()) + "/" + nameOf(key.topic());
  }

  /** The start is for people. The hash tells texts apart, also where a disk ignores case. */
  public static String nameOf(String text) {
    String start = text.substring(0, Math.min(text.length(), READABLE_LENGTH));
    String readable = start.replaceAll("[^A-Za-z0-9_]", "_").toLowerCase(Locale.ROOT);
    return readable + (readable.isEmpty() ? "_-" : "-") + hashOf(text);
  }

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  private static String hashOf(String text) {
    // Not by a charset, which would turn all unpaired surrogates into one letter.
    ByteBuffer units = ByteBuffer.allocate(2 * text.length());
    units.asCharBuffer().put(text);
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(units.array());
      return String.format(Locale.ROOT, "%016x", ByteBuffer.wrap(digest).getLong());
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("every JVM has SHA-256", impossible);
    }
  }
}
