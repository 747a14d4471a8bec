package dev.rollcall.model.findings;

import dev.rollcall.model.snapshot.StreamSnapshot;
import java.util.List;

/**
 * A place that findings go to. Calls come in order, and one that blocks holds up the other sinks.
 */
public interface FindingSink {
  /** A finding is new, or has changed. */
  void found(Origin origin, Finding finding);

  /** A finding no longer holds. */
  default void resolved(Origin origin, Finding finding) {}

  /**
   * A check has ended, well or not, and whatever it decided has been applied. The gauges are live:
   * a stream has one instance for its whole life.
   */
  default void checked(Origin origin, List<Finding> standing, Gauges gauges) {}

  /** A stream's state, just before a check ends or the stream does. */
  default void recorded(Origin origin, StreamSnapshot record) {}

  /** A stream is being watched. Its first check is still to come. */
  default void opened(Origin origin) {}

  /** A stream has ended. */
  default void closed(Origin origin) {}
}
