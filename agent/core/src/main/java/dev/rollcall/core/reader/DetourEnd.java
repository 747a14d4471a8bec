package dev.rollcall.core.reader;

/** How a detour has ended. */
public enum DetourEnd {
  FINISHED,
  /** The job got no record of it. */
  UNUSED,
  /** The job has sought, or let go of the partition, with records of it in hand. */
  INTERRUPTED,
  FAILED
}
