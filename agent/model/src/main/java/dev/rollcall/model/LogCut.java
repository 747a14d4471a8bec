package dev.rollcall.model;

import lombok.Value;

/**
 * A log was found to end before what was processed. Its offsets from there on are other records.
 */
@Value
public class LogCut {
  long offset;

  /** In milliseconds since 1970. */
  long foundAt;
}
