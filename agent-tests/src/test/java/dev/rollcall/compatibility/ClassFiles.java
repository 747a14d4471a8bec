package dev.rollcall.compatibility;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The classes in some jars. They are read and never loaded, so they need no dependencies. */
final class ClassFiles implements AutoCloseable {
  private final List<ZipFile> jars;
  private final Map<String, List<String>> membersByClass = new HashMap<>();

  ClassFiles(List<Path> files) {
    jars = files.stream().map(file -> unchecked(() -> new ZipFile(file.toFile()))).toList();
  }

  /** With slashes, as the JVM names them. */
  List<String> names() {
    return jars.stream()
        .flatMap(ZipFile::stream)
        .map(ZipEntry::getName)
        .filter(name -> name.endsWith(".class"))
        .map(name -> name.substring(0, name.lastIndexOf('.')))
        .toList();
  }

  /** Null if there is no such class. */
  byte[] bytes(String name) {
    for (ZipFile jar : jars) {
      ZipEntry entry = jar.getEntry(name + ".class");
      if (entry != null) {
        return unchecked(() -> jar.getInputStream(entry).readAllBytes());
      }
    }
    return null;
  }

  /** The class and then its ancestors, as far as they are in these jars. */
  List<ClassNode> lineage(String name) {
    List<ClassNode> lineage = new ArrayList<>();
    byte[] bytes = bytes(name);
    if (bytes != null) {
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
      lineage.add(type);
      lineage.addAll(lineage(type.superName));
      type.interfaces.forEach(face -> lineage.addAll(lineage(face)));
    }
    return lineage;
  }

  /** Fields, methods and constructors, spelled as in {@code reflected-members.txt}. */
  List<String> members(String name) {
    return membersByClass.computeIfAbsent(name, this::readMembers);
  }

  private List<String> readMembers(String name) {
    List<String> members = new ArrayList<>();
    for (ClassNode type : lineage(name)) {
      members.add("class");
      // Scala puts the owner's name before a private field that an inner class uses.
      type.fields.forEach(field -> members.add(field.name.replaceAll(".*\\$\\$", "")));
      for (MethodNode method : type.methods) {
        if (!method.name.equals("<init>")) {
          String access = (method.access & Opcodes.ACC_PUBLIC) == 0 ? "-" : "";
          members.add(access + method.name + parameters(method));
        } else if (type.name.equals(name)) {
          members.add("new" + parameters(method));
        }
      }
    }
    return members;
  }

  @Override
  public void close() throws IOException {
    for (ZipFile jar : jars) {
      jar.close();
    }
  }

  private static String parameters(MethodNode method) {
    return Stream.of(Type.getArgumentTypes(method.desc))
        .map(type -> type.getClassName().replaceAll(".*[.$]", ""))
        .collect(Collectors.joining(",", "(", ")"));
  }
}
