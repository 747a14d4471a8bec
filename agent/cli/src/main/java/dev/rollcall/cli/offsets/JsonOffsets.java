package dev.rollcall.cli.offsets;

import com.fasterxml.jackson.core.JsonToken;
import dev.rollcall.cli.offsets.ColumnChoice.Role;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * JSON. Offsets are keyed by partition, as in Spark's <code>{"orders":{"0":12}}</code>, or are
 * objects with a field for each column, as Storm's are. The nearest name around them is their
 * topic, unless they say it themselves, and any other names are their job.
 */
final class JsonOffsets {
  private static final Pattern START = Pattern.compile("\\s*+[{\\[]");

  private final Export export;
  private final Records records;

  private JsonOffsets(Export export) {
    this.export = export;
    records = new Records(export, job -> StoredOffsets::rows);
  }

  static boolean recognises(String text) {
    return START.matcher(text).lookingAt();
  }

  static void read(String text, Export export) throws IOException {
    JsonOffsets reader = new JsonOffsets(export);
    for (JsonValue value : JsonValue.parse(text)) {
      reader.read(value, "", "", null);
    }
  }

  /**
   * @param nearest the name of what holds the value, which may be a topic's or a job's
   * @param topic what a field beside it has named as the topic
   */
  private void read(JsonValue value, String job, String nearest, @Nullable String topic)
      throws IOException {
    if (value.isScalar()) {
      throw misfit(value, value.text);
    } else if (!value.isObject()) {
      for (JsonValue element : value.children) {
        read(element, job, nearest, topic);
      }
    } else if (!readAsRow(value, job, nearest, topic)) {
      readFields(value, job, nearest, topic);
    }
  }

  private void readFields(JsonValue object, String outerJob, String nearest, @Nullable String outer)
      throws IOException {
    String job = Export.nameOf(outerJob, Objects.toString(field(object, Role.JOB), ""));
    String named = field(object, Role.TOPIC);
    String topic = named == null ? outer : named;
    boolean wraps = object.children.stream().anyMatch(child -> !child.isScalar());
    for (JsonValue child : object.children) {
      Key key = child.isScalar() ? Key.parse(child.name) : null;
      if (key != null) {
        String said = key.topic() == null ? topic : key.topic();
        Key where = locate(job, nearest, said);
        export
            .job(Export.nameOf(where.job(), key.job()), formOf(child, key, job + nearest))
            .add(export.topicOr(where.topic()), key.partition(), child.number(), child.place);
      } else if (!child.isScalar()) {
        boolean saysNothing =
            child.name.matches("(?i)offsets|partitions|topics|groups|rows|data")
                && (topic != null || !child.isObject());
        read(
            child,
            saysNothing ? job : Export.nameOf(job, nearest),
            saysNothing ? nearest : child.name,
            topic);
      } else if (!wraps) {
        throw misfit(child, child.name);
      }
    }
  }

  private boolean readAsRow(JsonValue object, String job, String nearest, @Nullable String topic)
      throws IOException {
    List<String> names = new ArrayList<>();
    List<JsonValue> values = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (JsonValue child : object.children) {
      // Storm has the job as "topology":{"name":"billing"}.
      JsonValue value =
          Columns.isNameOf(Role.JOB, child.name)
              ? child.children.stream().filter(in -> in.name.equals("name")).findAny().orElse(child)
              : child;
      if (value.isScalar()) {
        if (Key.parse(child.name) != null && export.choice.isEmpty()) {
          return false;
        }
        names.add(child.name);
        values.add(value);
      }
      for (JsonValue inner : child.isScalar() ? Collections.singletonList(child) : child.children) {
        String path = child.isScalar() ? child.name : child.name + "." + inner.name;
        if (inner.isScalar() && !inner.name.isEmpty() && Key.parse(inner.name) == null) {
          paths.add(path);
          texts.add(inner.text);
          if (!child.isScalar() && export.choice.names(path)) {
            names.add(path);
            values.add(inner);
          }
        }
      }
    }
    export.saw(paths, texts);
    List<String> cells = values.stream().map(value -> value.text).collect(Collectors.toList());
    Columns columns = records.columnsOf(names, object.place);
    if (columns == null) {
      return false;
    }
    cells.set(columns.offset, values.get(columns.offset).number());
    String said = columns.topic == Columns.ABSENT ? topic : cells.get(columns.topic);
    records.add(columns, cells, locate(job, nearest, said), object.place);
    return true;
  }

  private static Key locate(String job, String nearest, @Nullable String topic) {
    return topic != null || nearest.isEmpty()
        ? new Key(Export.nameOf(job, nearest), topic, "")
        : new Key(job, nearest, "");
  }

  private static @Nullable String field(JsonValue object, Role role) {
    return object.children.stream()
        .filter(
            child -> child.token == JsonToken.VALUE_STRING && Columns.isNameOf(role, child.name))
        .map(child -> child.text)
        .findFirst()
        .orElse(null);
  }

  private static IOException misfit(JsonValue value, String text) {
    return Numbers.refusal(value.place, text, "does not fit the form {\"orders\":{\"0\":12}}");
  }

  private static StoredOffsets.Form formOf(JsonValue first, Key key, String around) {
    String topic = key.topic();
    if (topic == null) {
      return around.isEmpty() ? all -> object(all, each -> "" + each.number()) : JsonOffsets::write;
    }
    String joint = first.name.substring(first.name.lastIndexOf(topic) + topic.length());
    return joint.matches("[-_:|/,]\\d+") && key.job().isEmpty()
        ? all -> object(all, each -> each.topic() + joint.charAt(0) + each.number())
        : JsonOffsets::write;
  }

  private static String object(SortedMap<Partition, Long> all, Function<Partition, String> name) {
    StringJoiner fields = new StringJoiner(",", "{", "}\n");
    all.forEach((each, offset) -> fields.add("\"" + name.apply(each) + "\":" + offset));
    return fields.toString();
  }

  /** Spark's form. A topic's name holds nothing that JSON would escape. */
  static String write(SortedMap<Partition, Long> all) {
    StringJoiner topics = new StringJoiner(",", "{", "}\n");
    for (Map.Entry<String, Map<Integer, Long>> topic :
        new TreeMap<>(Partitions.byTopic(all)).entrySet()) {
      StringJoiner offsets = new StringJoiner(",", "\"" + topic.getKey() + "\":{", "}");
      topic.getValue().forEach((number, offset) -> offsets.add("\"" + number + "\":" + offset));
      topics.add(offsets.toString());
    }
    return topics.toString();
  }
}
