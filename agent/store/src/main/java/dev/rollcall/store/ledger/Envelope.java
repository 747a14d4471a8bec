package dev.rollcall.store.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.zip.CRC32;

/**
 * An entry's first and last line: its version and its checksum. Every later version must keep both,
 * because they are how an old release tells a newer entry from a torn one.
 */
final class Envelope {
  /** Far above any real entry, and low enough that a stray file cannot exhaust the job's heap. */
  static final int MAX_BYTES = 32 << 20;

  private static final int VERSION = 2;
  private static final String HEADER = "rollcall-ledger ";
  private static final int TRAILER_LENGTH = "crc32 00000000\n".length();

  private Envelope() {}

  static byte[] seal(CharSequence body) {
    String text = HEADER + VERSION + "\n" + body;
    return (text + trailer(text.getBytes(ISO_8859_1), text.length())).getBytes(ISO_8859_1);
  }

  static String open(byte[] bytes) throws UnusableEntryException {
    String text = new String(bytes, ISO_8859_1);
    int end = bytes.length - TRAILER_LENGTH;
    if (end < 0 || !text.endsWith(trailer(bytes, end))) {
      throw torn("its checksum does not match");
    }
    int bodyStart = text.indexOf('\n') + 1;
    String header = text.substring(0, bodyStart - 1);
    if (bodyStart > end || !header.matches(HEADER + "[1-9][0-9]{0,8}")) {
      throw torn("it names no version");
    }
    int version = Integer.parseInt(header.substring(HEADER.length()));
    if (version > VERSION) {
      throw new UnusableEntryException(
          "it has format version " + version + ", and this release reads up to " + VERSION, true);
    }
    return text.substring(bodyStart, end);
  }

  /** For bytes that {@link #open} has taken. */
  static boolean isVersion1(byte[] bytes) {
    String header = HEADER + "1\n";
    return new String(bytes, 0, header.length(), ISO_8859_1).equals(header);
  }

  static UnusableEntryException torn(String sign) {
    return new UnusableEntryException("it is torn (" + sign + ")", false);
  }

  private static String trailer(byte[] bytes, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, length);
    return String.format(Locale.ROOT, "crc32 %08x\n", checksum.getValue());
  }
}
