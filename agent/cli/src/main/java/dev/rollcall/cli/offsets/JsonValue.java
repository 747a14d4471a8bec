package dev.rollcall.cli.offsets;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** A JSON value with its name and line. Unlike a map, it keeps a name that comes twice. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class JsonValue {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(50).build())
          .build();

  /** Empty outside an object. */
  final String name;

  final JsonToken token;
  final String text;
  final String place;
  final List<JsonValue> children = new ArrayList<>();

  /** More than one value may follow, as when each topic has its own line. */
  static List<JsonValue> parse(String text) throws IOException {
    List<JsonValue> values = new ArrayList<>();
    try (JsonParser json = LENIENT.createParser(text)) {
      while (json.nextToken() != null) {
        values.add(read(json));
      }
    } catch (JsonProcessingException malformed) {
      String where =
          malformed.getLocation() == null ? "" : " in line " + malformed.getLocation().getLineNr();
      throw new IOException("its JSON is broken or cut short" + where, malformed);
    }
    return values;
  }

  private static JsonValue read(JsonParser json) throws IOException {
    JsonValue value =
        new JsonValue(
            Objects.toString(json.currentName(), "").trim(),
            json.currentToken(),
            json.getText().trim(),
            "line " + json.currentTokenLocation().getLineNr());
    while (!value.isScalar() && !json.nextValue().isStructEnd()) {
      value.children.add(read(json));
    }
    return value;
  }

  boolean isScalar() {
    return token.isScalarValue();
  }

  boolean isObject() {
    return token == JsonToken.START_OBJECT;
  }

  /** Its text as an offset. In a JSON number, a point is never a mark for thousands. */
  String number() throws IOException {
    if (token != JsonToken.VALUE_NUMBER_FLOAT || !text.matches("[\\d.]+")) {
      return text;
    }
    if (!text.matches("\\d+\\.0+")) {
      throw Numbers.refusal(place, text, "is not an offset");
    }
    return text.substring(0, text.indexOf('.'));
  }
}
