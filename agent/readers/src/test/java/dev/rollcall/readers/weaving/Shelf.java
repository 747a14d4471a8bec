package dev.rollcall.readers.weaving;

/** What the tests call in a woven class, which lives in a loader of its own. */
public interface Shelf {
  CharSequence take(String title, long copies);

  int count();
}
