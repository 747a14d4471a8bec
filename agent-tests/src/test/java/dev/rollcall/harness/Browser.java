package dev.rollcall.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Headless Chromium, found through CHROMIUM or on the PATH. */
public final class Browser {
  private Browser() {}

  /** The page's elements after its scripts have run. A picture of it stays in the workspace. */
  public static String open(Workspace workspace, String url, String picture) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + workspace.temporaryFolder().resolve("browser"),
                "--window-size=1100,1300",
                "--hide-scrollbars",
                "--screenshot=" + workspace.file(picture),
                "--dump-dom"));
    if (System.getProperty("user.name").equals("root")) {
      // It refuses to start as root otherwise.
      command.add("--no-sandbox");
    }
    command.add(url);
    Child browser = workspace.start("browser", command);
    if (browser.awaitExit() != 0) {
      throw browser.failure("Chromium could not show " + url);
    }
    return browser.output();
  }

  static String program() {
    Optional<String> found =
        Optional.ofNullable(System.getenv("CHROMIUM"))
            .or(
                () ->
                    Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .flatMap(
                            folder ->
                                Stream.of("chromium", "chromium-browser", "google-chrome")
                                    .map(name -> Path.of(folder, name)))
                        .filter(Files::isExecutable)
                        .map(Path::toString)
                        .findFirst());
    return found.orElseThrow(
        () ->
            new SetUp.MissingProgram(
                "The full tier needs Chromium. Install it (apt-get install chromium), or name it in CHROMIUM."));
  }
}
