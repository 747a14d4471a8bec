package dev.rollcall.readers.weaving;

import java.io.Serializable;

/** A class to weave. It uses no bytecode that Java 6 lacks, and declares no serial version. */
@SuppressWarnings("serial")
public final class PlainShelf implements Shelf, Serializable {
  private int takes;

  /** It leaves by several returns, through a handler, a monitor and a {@code finally}. */
  @Override
  public CharSequence take(String title, long copies) {
    try {
      synchronized (this) {
        if (copies == 0) {
          return null;
        }
        return title.substring((int) copies - 1);
      }
    } catch (IndexOutOfBoundsException tooMany) {
      return "caught";
    } finally {
      takes++;
    }
  }

  @Override
  public int count() {
    return takes;
  }
}
