package dev.rollcall.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Units;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.FindingsReader;
import dev.rollcall.store.findings.FleetStore;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where {@code report}, {@code plan} and {@code audit} read what the agents have recorded. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Sources {
  private static final long TIMEOUT_MILLIS = 10_000;
  private static final Pattern DAYS = Pattern.compile("(\\d{1,9}) *[dD]");

  @Parameters(
      arity = "1..*",
      paramLabel = "SOURCE",
      description =
          "What rollcall.findings wrote: files in any order, plain or gzipped, or an address such"
              + " as zk://hosts/path or hdfs:///path.")
  private List<String> names;

  @Option(
      names = "--max-age",
      paramLabel = "TIME",
      description =
          "A job last heard of longer ago is SILENT, such as 36h or 30d; 0 for no limit"
              + " (default: 7d).")
  private String maxAge = "7d";

  @Option(
      names = "--ignore",
      paramLabel = "JOB",
      description = "Leaves out a job that was retired. May be repeated.")
  private Set<String> ignored = new TreeSet<>();

  /** A job that was last heard of before then is silent. */
  Instant silentBefore() {
    Matcher days = DAYS.matcher(maxAge.trim());
    long millis = Units.millis(days.matches() ? 24 * Long.parseLong(days.group(1)) + "h" : maxAge);
    if (millis == Units.INVALID) {
      throw new CommandFailure(
          "--max-age cannot be '" + maxAge + "'. It takes a time such as 36h or 30d, or 0.");
    }
    return millis == 0 ? Instant.MIN : Instant.now().minusMillis(millis);
  }

  /** Passes on each event as it is read. The reader that is returned tells what was left out. */
  FindingsReader read(Consumer<FindingsLine> listener) {
    Set<String> unmet = new TreeSet<>(ignored);
    FindingsReader reader =
        new FindingsReader(
            event -> {
              if (ignored.contains(event.job)) {
                unmet.remove(event.job);
              } else {
                listener.accept(event);
              }
            });
    for (String place : places()) {
      if (Settings.isAddress(place)) {
        readFleet(reader, place);
      } else {
        read(reader, new File(place));
      }
    }
    // No error, since a retired job's findings age out while the option stays in a script.
    unmet.forEach(
        job -> reader.notes().add("--ignore names " + job + ", but no job has that name."));
    return reader;
  }

  private List<String> places() {
    return names.stream().map(Sources::placeOf).collect(Collectors.toList());
  }

  private static String placeOf(String name) {
    String place = Settings.placeOf(name);
    String shown = Settings.withoutPassword(name);
    if (!shown.equals(name)) {
      throw new CommandFailure(
          "'" + shown + "' holds a password. Give it to Hadoop's configuration.");
    }
    if (place == null) {
      throw new CommandFailure(
          "'" + name + "' is not of the form zk://host:2181,host:2181/path, or file:///path.");
    }
    return place;
  }

  private static void readFleet(FindingsReader reader, String place) {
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
