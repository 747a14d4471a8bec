package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A findings file that jobs are writing. */
public record FindingEvents(Path file) {
  /** All that was ever found, in order. */
  public List<FindingEvent> found() {
    return events().stream().filter(event -> event.text("event").equals("found")).toList();
  }

  public List<FindingEvent> found(Topic topic) {
    return found().stream().filter(event -> event.topic().equals(topic.name())).toList();
  }

  public List<FindingEvent> found(Topic topic, String code) {
    return found(topic).stream().filter(event -> event.code().equals(code)).toList();
  }

  public List<String> codes(Topic topic) {
    return found(topic).stream().map(FindingEvent::code).toList();
  }

  public List<FindingEvent> errors() {
    return found().stream().filter(event -> event.level().equals("ERROR")).toList();
  }

  /** The codes that were found and have not been resolved. */
  public List<String> standing() {
    return standingEvents().stream().map(FindingEvent::code).toList();
  }

  public List<FindingEvent> standing(String code) {
    return standingEvents().stream().filter(event -> event.code().equals(code)).toList();
  }

  /** The latest form of each finding that has not been resolved. */
  public List<FindingEvent> standingEvents() {
    Map<List<String>, FindingEvent> standing = new LinkedHashMap<>();
    for (FindingEvent event : events()) {
      switch (event.text("event")) {
        case "found" -> standing.put(event.identity(), event);
        case "resolved" -> standing.remove(event.identity());
        default -> {}
      }
    }
    return List.copyOf(standing.values());
  }

  /** The agent writes {@code checked} after the findings of that check, in the log too. */
  public boolean everyStreamIsChecked() {
    Map<List<String>, Boolean> checked = new HashMap<>();
    for (FindingEvent event : events()) {
      List<String> stream = List.of(event.text("run"), event.text("stream"));
      switch (event.text("event")) {
        case "opened" -> checked.put(stream, false);
        case "checked" -> checked.put(stream, true);
        case "closed" -> checked.remove(stream);
        default -> {}
      }
    }
    return !checked.isEmpty() && !checked.containsValue(false);
  }

  private List<FindingEvent> events() {
    if (!Files.exists(file)) {
      return List.of();
    }
    String text = new String(unchecked(() -> Files.readAllBytes(file)), UTF_8);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().map(FindingEvent::new).toList();
  }
}
