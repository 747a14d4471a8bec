package dev.rollcall.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.FindingsReader;
import dev.rollcall.store.findings.FleetStore;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Parameters;

/** Where {@code report}, {@code plan} and {@code audit} read what the agents have recorded. */
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class Sources {
  private static final long TIMEOUT_MILLIS = 10_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "SOURCE",
      description =
          "What rollcall.findings wrote: files in any order, plain or gzipped, or zk://hosts/path.")
  private List<String> names;

  /** Passes on each event as it is read. The reader that is returned tells what was left out. */
  FindingsReader read(Consumer<FindingsLine> listener) {
    FindingsReader reader = new FindingsReader(listener);
    for (String name : names) {
      if (isFleet(name)) {
        readFleet(reader, name);
      } else {
        read(reader, new File(name));
      }
    }
    return reader;
  }

  public List<File> files() {
    return names.stream()
        .filter(name -> !isFleet(name))
        .map(File::new)
        .collect(Collectors.toList());
  }

  private static boolean isFleet(String name) {
    return name.regionMatches(true, 0, "zk:/", 0, 4);
  }

  private static void readFleet(FindingsReader reader, String name) {
    String place = new Settings(Collections.singletonMap("findings", name)).findingsFile();
    if (place == null) {
      throw new CommandFailure("'" + name + "' is not of the form zk://host:2181,host:2181/path.");
    }
    try (FleetStore store = new FleetStore(place, TIMEOUT_MILLIS)) {
      FleetStore.Visitor visitor =
          (node, text) -> reader.read(node, new ByteArrayInputStream(text.getBytes(UTF_8)));
      if (store.readAll(visitor, reader::leftOut) == 0) {
        throw new CommandFailure(
            "No job has written to " + place + "; is that their rollcall.findings?");
      }
    } catch (IOException failure) {
      throw new CommandFailure(failure.getMessage() + ".", failure);
    }
  }

  private static void read(FindingsReader reader, File file) {
    if (!file.exists() || file.isDirectory()) {
      throw new CommandFailure(
          file + (file.exists() ? " is a folder; name the files in it." : " does not exist."));
    }
    try (InputStream bytes = new FileInputStream(file)) {
      reader.read(file.getPath(), bytes);
    } catch (IOException failure) {
      throw new CommandFailure(file + " cannot be read: " + failure.getMessage() + ".", failure);
    }
  }
}
