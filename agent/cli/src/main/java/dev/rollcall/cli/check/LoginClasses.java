package dev.rollcall.cli.check;

import dev.rollcall.cli.common.CommandFailure;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a login's own modules and handlers. They implement the bundled client's interfaces, which
 * the JVM's class loader does not see, so they need a loader below the private one.
 */
final class LoginClasses {
  private LoginClasses() {}

  /** For the given class path, and then the JVM's. */
  static ClassLoader loader(@Nullable String classPath) {
    List<File> entries = new ArrayList<>();
    for (String entry : classPath == null ? new String[0] : split(classPath)) {
      entries.addAll(filesOf(entry));
    }
    Stream.of(split(System.getProperty("java.class.path", "")))
        .map(File::new)
        .forEach(entries::add);
    return new URLClassLoader(
        entries.stream().map(LoginClasses::url).toArray(URL[]::new),
        LoginClasses.class.getClassLoader());
  }

  private static String[] split(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .toArray(String[]::new);
  }

  /** As for {@code java -cp}, a star stands for a folder's jars. */
  private static List<File> filesOf(String entry) {
    File named = new File(entry).getAbsoluteFile();
    File[] files =
        named.getName().equals("*")
            ? new File(named.getParent()).listFiles((folder, name) -> name.endsWith(".jar"))
            : new File[] {named};
    if (files == null || files.length == 0 || !files[0].exists()) {
      throw new CommandFailure("--class-path names " + entry + ", where there is nothing.");
    }
    Arrays.sort(files);
    return Arrays.asList(files);
  }

  private static URL url(File file) {
    try {
      return file.toURI().toURL();
    } catch (MalformedURLException unusable) {
      throw new CommandFailure(file + " cannot be on a class path.", unusable);
    }
  }
}
