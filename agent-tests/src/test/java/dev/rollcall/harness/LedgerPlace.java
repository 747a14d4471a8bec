package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A ledger as an operator sees it: by its documented layout, with none of the agent's code. */
public interface LedgerPlace {
  /** The value for {@code rollcall.ledger}. */
  String location();

  /** The text of each entry. */
  List<String> entries();

  /** Waits until the topic's entry has this line. The agent writes it after the batch has ended. */
  default void awaitLine(Topic topic, String line) {
    List<String> wanted = List.of("topic=" + topic, line);
    Await.until(
        wanted + " in the ledger",
        () -> entries().stream().anyMatch(entry -> entry.lines().toList().containsAll(wanted)));
  }

  /** The back end on disk. */
  record InFolder(Path root) implements LedgerPlace {
    @Override
    public String location() {
      return root.toString();
    }

    @Override
    public List<String> entries() {
      return files().map(file -> unchecked(() -> Files.readString(file))).toList();
    }

    public Path fileOf(Topic topic) {
      String folder = topic.name().replace('-', '_');
      return files()
          .filter(file -> file.getParent().getFileName().toString().startsWith(folder))
          .findAny()
          .orElseThrow();
    }

    private Stream<Path> files() {
      return children(root)
          .flatMap(InFolder::children)
          .flatMap(InFolder::children)
          .map(topic -> topic.resolve("entry"))
          .filter(Files::exists);
    }

    private static Stream<Path> children(Path folder) {
      return Stream.ofNullable(folder.toFile().list()).flatMap(Arrays::stream).map(folder::resolve);
    }
  }

  /** The back end in ZooKeeper. */
  record InZooKeeper(ZooKeeper zooKeeper, String root) implements LedgerPlace {
    @Override
    public String location() {
      return "zk://" + zooKeeper.address() + root;
    }

    @Override
    public List<String> entries() {
      return children(root)
          .flatMap(this::children)
          .flatMap(this::children)
          .map(topic -> topic + "/entry")
          .filter(zooKeeper::exists)
          .map(zooKeeper::read)
          .toList();
    }

    private Stream<String> children(String path) {
      return zooKeeper.children(path).stream().map(child -> path + "/" + child);
    }
  }
}
