package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A store with lines such as {@code orders 0 25}. */
public record FileStore(Path file) implements OffsetStore {
  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public void put(Topic topic, int partition, long offset) {
    List<String> lines = new ArrayList<>(lines());
    lines.removeIf(line -> line.startsWith(topic + " " + partition + " "));
    lines.add(topic + " " + partition + " " + offset);
    unchecked(() -> Files.write(file, lines));
  }

  @Override
  public Map<Integer, Long> offsets(Topic topic) {
    return lines().stream()
        .map(line -> line.split(" ", -1))
        .filter(fields -> fields[0].equals(topic.name()))
        .collect(
            Collectors.toMap(
                fields -> Integer.valueOf(fields[1]), fields -> Long.valueOf(fields[2])));
  }

  public void lose() {
    unchecked(() -> Files.deleteIfExists(file));
  }

  private List<String> lines() {
    return Files.exists(file) ? unchecked(() -> Files.readAllLines(file)) : List.of();
  }
}
