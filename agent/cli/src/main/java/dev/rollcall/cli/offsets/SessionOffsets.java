package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * A session of {@code zkCli} or {@code redis-cli}, with its prompts. An answer is one partition's
 * offset, or any other form. Two keys are two jobs, unless they differ only in the partition.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class SessionOffsets {
  private static final Pattern PROMPT =
      Pattern.compile(
          "(?md)^ *+(?:\\[zk: [^\\]\\n]*+\\]|(?:redis )?[\\w.-]++:\\d++(?:\\[\\d++\\])?>|redis>)(.*)$");
  private static final Pattern READ =
      Pattern.compile("(?i)\\s*+(?:get|hgetall) ++(?:-[sw] ++)*+[\"']?([^\\s\"']{1,1000}).*");
  private static final Pattern NOTHING =
      Pattern.compile("|null|\\(nil\\)|\\(empty.*\\)|.*(Node does not exist|NoNode for).*");
  private static final Pattern OF_PARTITION =
      Pattern.compile("(?i)(.+?)[-_:|/](?:partition[-_:]?)?(\\d+)");

  private final Export export;
  private final List<Answer> answers = new ArrayList<>();

  static boolean recognises(String text) {
    return PROMPT.matcher(text).find();
  }

  static void read(String text, Export export) throws IOException {
    SessionOffsets session = new SessionOffsets(export);
    Answer open = null;
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      Matcher prompt = PROMPT.matcher(lines[line]);
      if (prompt.matches()) {
        Matcher read = READ.matcher(prompt.group(1));
        open = read.matches() ? new Answer(read.group(1), "line " + (line + 1)) : null;
        if (open != null) {
          session.answers.add(open);
        }
      } else if (open != null) {
        open.text.append(lines[line]).append('\n');
      }
    }
    boolean keysNameTopic = session.answers.stream().anyMatch(each -> session.isOfTopic(each.key));
    for (Answer answer : session.answers) {
      try {
        session.take(answer, keysNameTopic);
      } catch (IOException unusable) {
        throw new IOException(
            "in the answer to " + answer.place + ", " + unusable.getMessage(), unusable);
      }
    }
  }

  private void take(Answer answer, boolean keysNameTopic) throws IOException {
    // redis-cli puts a string in quotes, and escapes those inside it.
    String text =
        answer.text.toString().trim().replaceFirst("^\"(.*)\"$", "$1").replace("\\\"", "\"");
    if (NOTHING.matcher(text).matches()) {
      return;
    }
    Matcher parts = OF_PARTITION.matcher(answer.key);
    boolean single = text.matches("-?\\d+");
    if (single && !parts.matches()) {
      throw new IOException("there is one number, but its key does not end in a partition");
    }
    String key = single ? parts.group(1) : answer.key;
    String topic = topicOf(key, keysNameTopic);
    if (single) {
      export.job(key, StoredOffsets::rows).add(export.topicOr(topic), parts.group(2), text, "it");
      return;
    }
    for (StoredOffsets inner :
        ExportParser.readWhole(text, new Export(topic, export.choice)).jobs()) {
      // Storm keeps a node for each partition, and names the job inside it.
      boolean oneOfMany = inner.offsets().size() == 1 && answer.key.matches(".*(/|partition_)\\d+");
      String outer = oneOfMany && parts.matches() ? parts.group(1) : key;
      String job = Export.isPartOf(inner.job(), outer) ? outer : Export.nameOf(outer, inner.job());
      export.job(job, inner.kind(), inner.form()).addAll(inner.offsets(), "it");
    }
  }

  /** Where some keys have the user's topic in them, the others are of other topics. */
  private @Nullable String topicOf(String key, boolean keysNameTopic) {
    return keysNameTopic && !isOfTopic(key) ? key.replaceFirst(".*[/:|]", "") : export.topic;
  }

  private boolean isOfTopic(String key) {
    Matcher parts = OF_PARTITION.matcher(key);
    String topic = export.topic;
    return topic != null
        && (Export.isPartOf(topic, key)
            || (parts.matches() && Export.isPartOf(topic, parts.group(1))));
  }

  @RequiredArgsConstructor
  private static final class Answer {
    final String key;
    final String place;
    final StringBuilder text = new StringBuilder();
  }
}
