package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;

/** A ledger as an operator sees it: by its documented layout, with none of the agent's code. */
public interface LedgerPlace {
  /** The value for {@code rollcall.ledger}. */
  String location();

  /** The text of each key of every job and topic, whose name is one of those wanted. */
  List<String> texts(Predicate<String> wanted);

  default List<String> entries() {
    return texts("entry"::equals);
  }

  /** Waits until the topic's entry, or a run's account, has this line. */
  default void awaitLine(Topic topic, String line) {
    List<String> wanted = List.of("topic=" + topic, line);
    Await.until(
        wanted + " in the ledger",
        () ->
            texts(name -> name.matches("entry|run-\\w+")).stream()
                .anyMatch(text -> text.lines().toList().containsAll(wanted)));
  }

  /** The back end on disk. */
  record InFolder(Path root) implements LedgerPlace {
    @Override
    public String location() {
      return root.toString();
    }

    @Override
    public List<String> texts(Predicate<String> wanted) {
      return files(wanted).flatMap(file -> unchecked(() -> textOf(file))).toList();
    }

    private static Stream<String> textOf(Path file) throws IOException {
      try {
        return Stream.of(Files.readString(file));
      } catch (NoSuchFileException foldedIntoALaterRun) {
        return Stream.empty();
      }
    }

    public Path fileOf(Topic topic) {
      String folder = topic.name().replace('-', '_');
      return files("entry"::equals)
          .filter(file -> file.getParent().getFileName().toString().startsWith(folder))
          .findAny()
          .orElseThrow();
    }

    private Stream<Path> files(Predicate<String> wanted) {
      return children(root)
          .flatMap(InFolder::children)
          .flatMap(InFolder::children)
          .flatMap(InFolder::children)
          .filter(file -> wanted.test(file.getFileName().toString()));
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
    public List<String> texts(Predicate<String> wanted) {
      return children(root)
          .flatMap(this::children)
          .flatMap(this::children)
          .flatMap(this::children)
          .filter(node -> wanted.test(node.substring(node.lastIndexOf('/') + 1)))
          .flatMap(node -> unchecked(() -> textOf(node)))
          .toList();
    }

    private Stream<String> textOf(String node) throws Exception {
      try {
        return Stream.of(new String(zooKeeper.client().getData().forPath(node), UTF_8));
      } catch (KeeperException.NoNodeException foldedIntoALaterRun) {
        return Stream.empty();
      }
    }

    private Stream<String> children(String path) {
      return zooKeeper.children(path).stream().map(child -> path + "/" + child);
    }
  }
}
