package dev.rollcall.readers.sinks;

import dev.rollcall.boot.Launcher;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.store.backend.Hadoop;
import dev.rollcall.store.findings.FindingsFile;
import dev.rollcall.store.findings.FleetSink;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the sinks. */
public final class Sinks {
  private Sinks() {}

  /**
   * The findings file, the store and JMX. They do no I/O and start no thread until they are used.
   */
  public static List<FindingSink> standard(Supplier<Settings> settings) {
    return Arrays.asList(
        new FindingsFile(() -> placeIf(false, settings.get())),
        new FleetSink(() -> placeIf(true, settings.get())),
        new JmxGauges());
  }

  private static @Nullable String placeIf(boolean inStore, Settings settings) {
    String place = settings.findings(Hadoop.homeAddress());
    return place != null && Settings.isAddress(place) == inStore ? place : null;
  }

  /** Answers the attach command that waits at this address, and does nothing once it has left. */
  public static FindingSink attachReply(String replyTo, boolean awaitsReplay) {
    return AttachReply.open(replyTo, Launcher.settings(), awaitsReplay);
  }
}
