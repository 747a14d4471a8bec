package dev.rollcall.store.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.model.findings.Words;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The content of a job's node, and its bounds. {@code docs/fleet.md} describes both. */
final class JobNode {
  static final Duration LONG_DEAD = Duration.ofDays(45);
  static final int MAX_STREAMS = 500;
  static final int MAX_OVER = 100;

  private static final int VERSION = 1;
  private static final String HEADER = "rollcall-fleet ";
  private static final Pattern HEADER_LINE = Pattern.compile(HEADER + "([1-9][0-9]{0,8})\n");

  /** A killed run writes no end. */
  private static final Duration SILENCE = Duration.ofMinutes(20);

  private static final int KEPT_OF_A_KIND = 3;
  private static final int MAX_BYTES = 512 << 10;
  private static final int MAX_TEXT_BYTES = 8 << 20;

  private JobNode() {}

  /** The node is of a later release. It must not be overwritten. */
  static final class NewerException extends IOException {
    private static final long serialVersionUID = 1L;

    NewerException(String version) {
      super("it has format version " + version + ", and this release reads " + VERSION);
    }
  }

  /** Its lines, which are those of a findings file. The exception's message is a clause. */
  static String open(byte[] data) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(data))) {
      byte[] chunk = new byte[8_192];
      for (int n = in.read(chunk); n > 0 && bytes.size() <= MAX_TEXT_BYTES; n = in.read(chunk)) {
        bytes.write(chunk, 0, n);
      }
    } catch (IOException damaged) {
      throw new IOException("it is damaged, or is not Rollcall's", damaged);
    }
    String text = new String(bytes.toByteArray(), UTF_8);
    Matcher header = HEADER_LINE.matcher(text);
    if (header.lookingAt() && Integer.parseInt(header.group(1)) > VERSION) {
      throw new NewerException(header.group(1));
    }
    if (!header.lookingAt() || bytes.size() > MAX_TEXT_BYTES) {
      throw new IOException("it is damaged, or is not Rollcall's");
    }
    return text.substring(header.end());
  }

  /** The node with these lines in place of what it held about their streams. */
  static byte[] updated(byte[] data, String job, List<String> lines, Instant now)
      throws IOException {
    Map<String, StoredStream> byIdentity = new LinkedHashMap<>();
    for (List<String> some : Arrays.asList(linesOf(data), lines)) {
      StoredStream.parse(some).forEach(stream -> byIdentity.put(stream.identity(), stream));
    }
    List<StoredStream> streams = new ArrayList<>(byIdentity.values());
    for (int most = MAX_STREAMS; most > 0; most /= 2) {
      byte[] text = textOf(bounded(job, streams, most, now));
      byte[] packed = pack(text);
      if (text.length <= MAX_TEXT_BYTES && packed.length <= MAX_BYTES) {
        return packed;
      }
    }
    throw new IOException("one stream takes more than " + Words.count(MAX_BYTES, "byte"));
  }

  private static List<String> linesOf(byte[] data) throws NewerException {
    try {
      return Arrays.asList(open(data).split("\n", -1));
    } catch (NewerException newer) {
      throw newer;
    } catch (IOException noneOrDamaged) {
      return Collections.emptyList();
    }
  }

  private static List<StoredStream> bounded(
      String job, List<StoredStream> all, int most, Instant now) throws IOException {
    // What runs comes first, then what went wrong, then the newest.
    all.sort(
        Comparator.<StoredStream, Boolean>comparing(stream -> isOver(stream, now))
            .thenComparing(stream -> !stream.hasTrouble())
            .thenComparing(stream -> stream.status.last, Comparator.reverseOrder()));
    List<StoredStream> kept = new ArrayList<>();
    List<StoredStream> dropped = new ArrayList<>();
    Map<List<Object>, Integer> ofAKind = new HashMap<>();
    int over = 0;
    for (StoredStream stream : all) {
      boolean keep = kept.size() < most && !stream.status.run.equals(EarlierRuns.RUN);
      if (keep && isOver(stream, now)) {
        List<Object> kind =
            Arrays.asList(stream.work(), stream.status.hasVerdict(), stream.hasTrouble());
        keep =
            !isLongDead(stream, now)
                && ofAKind.merge(kind, 1, Integer::sum) <= KEPT_OF_A_KIND
                && ++over <= MAX_OVER;
      }
      (keep ? kept : dropped).add(stream);
    }
    Set<String> stillRead = new HashSet<>();
    kept.forEach(stream -> stillRead.addAll(stream.accountKeys()));
    EarlierRuns.fold(job, dropped).stream()
        .filter(past -> !isLongDead(past, now) || stillRead.containsAll(past.accountKeys()))
        .sorted(Comparator.comparing(past -> past.status.last, Comparator.reverseOrder()))
        .limit(most)
        .forEachOrdered(kept::add);
    kept.sort(Comparator.comparing(stream -> stream.status.first));
    return kept;
  }

  private static boolean isOver(StoredStream stream, Instant now) {
    return stream.status.hasEnded()
        || (!stream.status.run.equals(EventLine.RUN)
            && stream.status.last.plus(SILENCE).isBefore(now));
  }

  private static boolean isLongDead(StoredStream stream, Instant now) {
    return stream.status.last.plus(LONG_DEAD).isBefore(now);
  }

  private static byte[] textOf(List<StoredStream> streams) {
    StringBuilder text = new StringBuilder(HEADER + VERSION + "\n");
    streams.forEach(stream -> stream.lines.forEach(line -> text.append(line).append('\n')));
    return text.toString().getBytes(UTF_8);
  }

  private static byte[] pack(byte[] text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    return packed.toByteArray();
  }
}
