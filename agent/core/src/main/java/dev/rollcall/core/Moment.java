package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;

/** What holds for all readers in the step that is running. Only {@code Core} changes it. */
final class Moment {
  /** Those that the user gave, but only reporting while they misspell a topic. */
  Settings settings;

  long now;
  long step;

  Moment(Settings settings) {
    this.settings = settings;
  }
}
