package dev.rollcall.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** The class files in an agent's jar, public and private, by their paths. */
public final class PackedClasses {
  private PackedClasses() {}

  public static Map<String, byte[]> of(Path agentJar) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (ZipFile jar = new ZipFile(agentJar.toFile());
        ZipInputStream inner =
            new ZipInputStream(jar.getInputStream(jar.getEntry("rollcall-private/classes.zip")))) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          classes.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
      for (ZipEntry entry = inner.getNextEntry(); entry != null; entry = inner.getNextEntry()) {
        classes.put(entry.getName(), inner.readAllBytes());
      }
    }
    return classes;
  }
}
