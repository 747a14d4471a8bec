package dev.rollcall.boot;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent's inside and its libraries. The JVM puts an agent's jar on the job's class path,
 * so they are stored under names that no other loader looks for. Its parent has the JDK alone, so
 * they see none of the job's versions either.
 */
final class PrivateLoader extends ClassLoader {
  private static final String FOLDER = "rollcall-private/";
  private static final String CLASS_FILE = ".class";

  static {
    registerAsParallelCapable();
  }

  private final ProtectionDomain domain = PrivateLoader.class.getProtectionDomain();
  private final File file;
  private final ZipFile jar;
  private final PrivateClasses classes;

  private PrivateLoader(File file) throws IOException {
    super(jdkLoader());
    this.file = file;
    this.jar = new ZipFile(file);
    this.classes = new PrivateClasses(jar, FOLDER);
  }

  static ClassLoader open() throws IOException {
    return new PrivateLoader(jarFile());
  }

  /** {@code hadoop jar} puts an unpacked copy before the jar on the class path. */
  static File jarFile() throws IOException {
    File source = fileOf(PrivateLoader.class.getProtectionDomain().getCodeSource().getLocation());
    ClassLoader loader = PrivateLoader.class.getClassLoader();
    if (source.isDirectory() && loader != null) {
      for (URL index : Collections.list(loader.getResources(FOLDER + "classes.index"))) {
        if (index.getProtocol().equals("jar")) {
          return fileOf(((JarURLConnection) index.openConnection()).getJarFileURL());
        }
      }
    }
    return source;
  }

  private static File fileOf(URL location) {
    try {
      return new File(location.toURI());
    } catch (URISyntaxException unescaped) {
      return new File(location.getPath());
    }
  }

  private static @Nullable ClassLoader jdkLoader() {
    ClassLoader loader = getSystemClassLoader();
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.startsWith("dev.rollcall.boot.")) {
      return Class.forName(name, false, PrivateLoader.class.getClassLoader());
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try {
        byte[] bytes = classes.read(name);
        return bytes == null
            ? super.loadClass(name, resolve)
            : defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException failure) {
        throw new ClassNotFoundException(name, failure);
      }
    }
  }

  /** Byte Buddy reads the class files of the advice. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    try {
      byte[] bytes =
          name.endsWith(CLASS_FILE)
              ? classes.read(
                  name.substring(0, name.length() - CLASS_FILE.length()).replace('/', '.'))
              : null;
      return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  protected @Nullable URL findResource(String name) {
    if (jar.getEntry(FOLDER + name) == null) {
      return null;
    }
    try {
      return URI.create("jar:" + file.toURI() + "!/" + FOLDER + name).toURL();
    } catch (MalformedURLException | IllegalArgumentException unusable) {
      return null;
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL found = findResource(name);
    return Collections.enumeration(
        found == null ? Collections.<URL>emptyList() : Collections.singletonList(found));
  }
}
