package dev.rollcall.store.backend;

import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files below one address, through a {@code FileSystem} of Hadoop 2.2 or newer. Hadoop's
 * exceptions come as the causes of unchecked ones.
 */
final class HadoopFiles {
  private static final String HOME = "/~/";

  final Hadoop hadoop;

  /** The full address, with the default host and the home folder filled in. */
  final String root;

  /** Whether a file appears whole when it is closed. A rename is then a copy, and not atomic. */
  final boolean isObjectStore;

  private final Object fileSystem;

  /** A file or a folder. */
  static final class Status {
    final String name;
    final boolean isFolder;
    final long size;
    final long writtenAt;

    private Status(Object status) {
      name = (String) Reflect.call(Reflect.call(status, "getPath"), "getName");
      isFolder = (Boolean) Reflect.call(status, "isDirectory");
      size = (Long) Reflect.call(status, "getLen");
      writtenAt = (Long) Reflect.call(status, "getModificationTime");
    }
  }

  /** An instance of its own, which the job's shutdown does not close before the last write. */
  HadoopFiles(Hadoop hadoop, String address) {
    this.hadoop = hadoop;
    Object configuration = hadoop.newConfiguration();
    Reflect.run(configuration, "set", "fs.automatic.close", "false");
    Object given = path(address);
    URI uri = (URI) Reflect.call(given, "toUri");
    fileSystem =
        Reflect.callStatic(hadoop.load(Hadoop.FILE_SYSTEM), "newInstance", uri, configuration);
    String below = String.valueOf(uri.getPath());
    Object full =
        below.startsWith(HOME)
            ? path(
                Reflect.call(fileSystem, "getHomeDirectory") + "/" + below.substring(HOME.length()))
            : given;
    root = Reflect.call(fileSystem, "makeQualified", full).toString();
    isObjectStore = address.matches("(?s)(s3[an]?|gs):.*");
  }

  @Nullable Status status(String key) {
    Object status = unlessMissing(() -> Reflect.call(fileSystem, "getFileStatus", pathOf(key)));
    return status == null ? null : new Status(status);
  }

  /** Nothing, unless the key is a folder. */
  List<Status> list(String key) {
    Object folder = pathOf(key);
    List<Status> found = new ArrayList<>();
    Object[] all = (Object[]) unlessMissing(() -> Reflect.call(fileSystem, "listStatus", folder));
    for (Object status : all == null ? new Object[0] : all) {
      // A file lists itself.
      if (!Reflect.call(Reflect.call(status, "getPath"), "depth")
          .equals(Reflect.call(folder, "depth"))) {
        found.add(new Status(status));
      }
    }
    return found;
  }

  /** Null if it is missing. It may have been replaced since its size was asked. */
  byte @Nullable [] read(String key, int maxBytes) {
    return unlessMissing(
        () -> {
          try (InputStream in = (InputStream) Reflect.call(fileSystem, "open", pathOf(key))) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8_192];
            for (int got = in.read(buffer);
                got >= 0 && bytes.size() <= maxBytes;
                got = in.read(buffer)) {
              bytes.write(buffer, 0, got);
            }
            return bytes.toByteArray();
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        });
  }

  /** Creates the folders above it too. */
  void write(String key, byte[] bytes) {
    try (OutputStream out = (OutputStream) Reflect.call(fileSystem, "create", pathOf(key), true)) {
      out.write(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The public rename never replaces a file. This one does, and on HDFS in one step. */
  void renameOver(String from, String to) {
    Class<?> option = hadoop.load("org.apache.hadoop.fs.Options$Rename");
    Object options = Array.newInstance(option, 1);
    Array.set(options, 0, Reflect.callStatic(option, "valueOf", "OVERWRITE"));
    Class<?> path = pathOf(from).getClass();
    try {
      Method rename =
          hadoop
              .load(Hadoop.FILE_SYSTEM)
              .getDeclaredMethod("rename", path, path, options.getClass());
      rename.setAccessible(true);
      rename.invoke(fileSystem, pathOf(from), pathOf(to), options);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("rename failed", failure);
    }
  }

  /** Makes a folder that is open to the same users as the root, whatever this user's umask. */
  void makeLikeRoot(String key) {
    Reflect.run(fileSystem, "mkdirs", pathOf(key));
    Object rights =
        Reflect.call(Reflect.call(fileSystem, "getFileStatus", pathOf("")), "getPermission");
    Reflect.run(fileSystem, "setPermission", pathOf(key), rights);
  }

  /** It fails for a folder that is not empty. */
  void delete(String key) {
    Reflect.run(fileSystem, "delete", pathOf(key), false);
  }

  void close() {
    Reflect.run(fileSystem, "close");
  }

  private Object pathOf(String key) {
    return path(root + (root.endsWith("/") ? "" : "/") + key);
  }

  private Object path(String text) {
    return Reflect.create(hadoop.load("org.apache.hadoop.fs.Path"), text);
  }

  private static <T> @Nullable T unlessMissing(Supplier<T> work) {
    try {
      return work.get();
    } catch (ReflectionFailure | UncheckedIOException failure) {
      if (failure.getCause() instanceof FileNotFoundException) {
        return null;
      }
      throw failure;
    }
  }
}
