package dev.rollcall.store.backend;

import java.util.ArrayList;
import java.util.List;

/** A key's first name is shared by all jobs. Its second name, and all below, is one job's own. */
final class Keys {
  private Keys() {}

  static boolean isOwn(String key) {
    return key.contains("/");
  }

  /** Its first two names. */
  static String jobOf(String key) {
    int end = key.indexOf('/', key.indexOf('/') + 1);
    return end < 0 ? key : key.substring(0, end);
  }

  /** The job's own folders above a key, the nearest first. */
  static List<String> ownFoldersOf(String key) {
    List<String> folders = new ArrayList<>();
    for (String folder = folderOf(key); isOwn(folder); folder = folderOf(folder)) {
      folders.add(folder);
    }
    return folders;
  }

  static String folderOf(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf('/')));
  }
}
