package dev.rollcall.kafka;

import java.io.IOException;

/** Runs clean-up whose failure leaves nothing to do or to tell. */
final class Quietly {
  private Quietly() {}

  static void run(Action action) {
    try {
      action.run();
    } catch (IOException | RuntimeException | LinkageError ignored) {
      // What it worked on is dropped either way.
    }
  }

  interface Action {
    void run() throws IOException;
  }
}
