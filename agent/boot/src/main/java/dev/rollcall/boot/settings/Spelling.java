package dev.rollcall.boot.settings;

import java.util.Locale;

/** Tells how far apart two names are. */
final class Spelling {
  private static final int MAX_EDITS_IN_A_SLIP = 2;

  private Spelling() {}

  /** Whether one could be a slip for the other. */
  static boolean isNear(String name, String other) {
    return !name.equals(other)
        && distance(name.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT))
            <= MAX_EDITS_IN_A_SLIP;
  }

  /** The fewest letters to insert, delete or replace. */
  static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
