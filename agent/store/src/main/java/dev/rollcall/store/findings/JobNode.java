package dev.rollcall.store.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.backend.Item;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** What some keys of one job hold together. {@code docs/formats.md} describes the format. */
final class JobNode {
  private static final int VERSION = 1;
  private static final String HEADER = "rollcall-fleet ";
  private static final Pattern HEADER_LINE = Pattern.compile(HEADER + "([1-9][0-9]{0,8})\n");
  private static final int MAX_BYTES = 512 << 10;
  private static final int MAX_TEXT_BYTES = 8 << 20;

  /** What a stream that fills a key must leave for the traces. */
  private static final int SPARE_BYTES = 8 << 10;

  /** A smaller difference to the store's clock may be only the time that the write took. */
  private static final long SKEW_MILLIS = 10_000;

  private static final String UNREADABLE = "Some of what the store held was damaged, and is lost.";
  private static final String TOO_WIDE =
      "A stream is too large for the store. Its state and account were dropped.";

  private final Map<String, StoredStream> streams = new LinkedHashMap<>();

  /** The streams that were found in their own run's key, which no other copy is ahead of. */
  private final Set<String> originals = new HashSet<>();

  private final Traces traces = new Traces();
  private String job = "";

  /** The key is of a later release. It must not be overwritten. */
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

  /** A run's own key, with these lines in place of what it held about their streams. */
  static byte[] updated(byte[] data, String job, List<String> lines, Instant now)
      throws IOException {
    JobNode node = ofOwnKey(data, now);
    node.parse(lines, null).forEach(stream -> node.streams.put(stream.identity(), stream));
    return node.pack(job, now);
  }

  static JobNode ofOwnKey(byte[] data, Instant now) throws NewerException {
    JobNode node = new JobNode();
    try {
      if (data.length > 0) {
        node.parse(linesOf(data), null).forEach(stream -> node.add(stream, EventLine.RUN));
      }
    } catch (NewerException newer) {
      throw newer;
    } catch (IOException damaged) {
      node.traces.add(UNREADABLE, now);
    }
    return node;
  }

  /** Another run's key. The exception's message is a clause. */
  static JobNode of(Item item) throws IOException {
    JobNode node = new JobNode();
    String run = item.key.substring(item.key.lastIndexOf('/') + 1);
    node.parse(linesOf(item.bytes), item).forEach(stream -> node.add(stream, run));
    return node;
  }

  /** Takes each stream once, in its latest copy. */
  void addAll(JobNode other) {
    other.streams.forEach(
        (id, stream) -> add(stream, other.originals.contains(id) ? stream.status.run : ""));
    traces.addAll(other.traces);
    job = other.job.isEmpty() ? job : other.job;
  }

  /** Whether the run whose key it is has ended all its streams. */
  boolean hasEnded() {
    return streams.entrySet().stream()
        .filter(each -> originals.isEmpty() || originals.contains(each.getKey()))
        .map(each -> each.getValue().status)
        .allMatch(status -> status.hasEnded() || status.name.equals(AttachMessage.JVM));
  }

  /** As a findings file. */
  String text() throws IOException {
    return textOf(streams.values(), traces.lines(job));
  }

  /** All that fits a key. */
  byte[] pack(String name, Instant now) throws IOException {
    for (Map.Entry<String, StoredStream> each : streams.entrySet()) {
      each.setValue(fitted(each.getValue()));
    }
    for (int most = NodeBounds.MAX_STREAMS; ; most /= 2) {
      Traces all = new Traces();
      all.addAll(traces);
      List<StoredStream> kept = new NodeBounds(name, now, all).keep(streams.values(), most);
      all.forgetBefore(now.minus(NodeBounds.LONG_DEAD));
      List<String> head = all.lines(name);
      head.add(EventLine.of("written", name, "", AttachMessage.JVM, now, Collections.emptyMap()));
      byte[] packed = packed(textOf(kept, head), 0);
      if (packed != null) {
        return packed;
      }
      if (most == 0) {
        throw new IOException("one stream takes more than " + Words.count(MAX_BYTES, "byte"));
      }
    }
  }

  private void add(StoredStream stream, String runOfKey) {
    String id = stream.identity();
    StoredStream known = streams.get(id);
    if (stream.status.run.equals(runOfKey)) {
      originals.add(id);
      streams.put(id, stream);
    } else if (known == null
        || (!originals.contains(id) && !known.status.last.isAfter(stream.status.last))) {
      streams.put(id, stream);
    }
  }

  /** The lines of the run that wrote the item get their order by the store's clock. */
  private List<StoredStream> parse(List<String> lines, @Nullable Item item) {
    List<StoredStream> found = new ArrayList<>();
    Long skew = null;
    boolean damaged = false;
    Instant newest = Instant.EPOCH;
    for (String text : lines) {
      try {
        FindingsLine line = FindingsLine.parse(text, 0, 0);
        job = line.job;
        newest = StreamStatus.later(newest, line.time);
        if (line.isTrace()) {
          traces.add(line.message, line.time);
        } else if (line.kind.equals("written")) {
          skew = item == null ? null : item.writtenAt - line.time.toEpochMilli();
        } else if (item != null && skew != null && item.key.endsWith("/" + line.run)) {
          long at = line.time.toEpochMilli() + (Math.abs(skew) < SKEW_MILLIS ? 0 : skew);
          String stamped = Moment.stamp(text, "store", at);
          StoredStream.append(found, FindingsLine.parse(stamped, 0, 0), stamped);
        } else {
          StoredStream.append(found, line, text);
        }
      } catch (FindingsLine.UnreadableException unreadable) {
        damaged |= !text.isEmpty();
      }
    }
    if (damaged) {
      traces.add(UNREADABLE, newest);
    }
    return found;
  }

  /** The stream, or as much of it as a key can hold. */
  private StoredStream fitted(StoredStream stream) throws IOException {
    if (fits(stream)) {
      return stream;
    }
    traces.add(TOO_WIDE, stream.status.last);
    StoredStream slim = stream.without("state");
    return fits(slim) ? slim : stream.without("state", "found", "checked");
  }

  private static boolean fits(StoredStream stream) throws IOException {
    return stream.lines.stream().mapToLong(String::length).sum() < MAX_BYTES / 4
        || packed(String.join("\n", stream.lines), SPARE_BYTES) != null;
  }

  private static List<String> linesOf(byte[] data) throws IOException {
    return Arrays.asList(open(data).split("\n", -1));
  }

  private static String textOf(Collection<StoredStream> streams, List<String> head) {
    StringBuilder text = new StringBuilder();
    head.forEach(line -> text.append(line).append('\n'));
    streams.stream()
        .sorted(Comparator.comparing(stream -> stream.status.first))
        .forEachOrdered(stream -> stream.lines.forEach(line -> text.append(line).append('\n')));
    return text.toString();
  }

  /** Null if it is too large. */
  private static byte @Nullable [] packed(String lines, int spare) throws IOException {
    byte[] text = (HEADER + VERSION + "\n" + lines).getBytes(UTF_8);
    if (text.length + spare > MAX_TEXT_BYTES) {
      return null;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    return packed.size() + spare > MAX_BYTES ? null : packed.toByteArray();
  }
}
