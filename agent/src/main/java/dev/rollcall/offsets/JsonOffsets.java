package dev.rollcall.offsets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Spark's form: <code>{"orders":{"0":12,"1":40}}</code>. */
final class JsonOffsets {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();

  private JsonOffsets() {}

  static StoredOffsets parse(String text) throws IOException {
    StoredOffsets stored = new StoredOffsets(JsonOffsets::write);
    try (JsonParser json = LENIENT.createParser(text)) {
      // More than one object may follow, as when each topic has its own line.
      while (json.nextToken() != null) {
        expect(json.currentToken() == JsonToken.START_OBJECT, json);
        for (String topic = json.nextFieldName(); topic != null; topic = json.nextFieldName()) {
          expect(json.nextToken() == JsonToken.START_OBJECT, json);
          for (String number = json.nextFieldName();
              number != null;
              number = json.nextFieldName()) {
            expect(json.nextToken().isScalarValue(), json);
            stored.add(topic.trim(), number.trim(), value(json), place(json));
          }
        }
      }
    } catch (JsonProcessingException malformed) {
      String where =
          malformed.getLocation() == null ? "" : " in line " + malformed.getLocation().getLineNr();
      throw new IOException("its JSON is broken or cut short" + where, malformed);
    }
    return stored;
  }

  /** In a JSON number, a point is never a mark for thousands. */
  private static String value(JsonParser json) throws IOException {
    String text = json.getText().trim();
    if (json.currentToken() != JsonToken.VALUE_NUMBER_FLOAT || !text.matches("[\\d.]+")) {
      return text;
    }
    if (!text.matches("\\d+\\.0+")) {
      throw Numbers.refusal(place(json), text, "is not an offset");
    }
    return text.substring(0, text.indexOf('.'));
  }

  private static void expect(boolean fits, JsonParser json) throws IOException {
    if (!fits) {
      throw Numbers.refusal(
          place(json), json.getText(), "does not fit the form {\"orders\":{\"0\":12}}");
    }
  }

  private static String place(JsonParser json) {
    return "line " + json.currentTokenLocation().getLineNr();
  }

  /** A topic's name holds nothing that JSON would escape. */
  private static String write(SortedMap<Partition, Long> all) {
    Map<String, StringJoiner> topics = new TreeMap<>();
    all.forEach(
        (partition, offset) ->
            topics
                .computeIfAbsent(
                    partition.topic(), topic -> new StringJoiner(",", "\"" + topic + "\":{", "}"))
                .add("\"" + partition.number() + "\":" + offset));
    return topics.values().stream()
        .map(String::valueOf)
        .collect(Collectors.joining(",", "{", "}\n"));
  }
}
