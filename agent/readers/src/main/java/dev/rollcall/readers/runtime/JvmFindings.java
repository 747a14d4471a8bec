package dev.rollcall.readers.runtime;

import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.StandingFindings;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Findings about no stream. They use no logger, since some come from inside class loading. */
@RequiredArgsConstructor
final class JvmFindings {
  private final FindingSink sink;
  private final Supplier<String> job;
  private final StandingFindings said = new StandingFindings();
  private @Nullable Origin origin;

  void failedIn(String where, Throwable failure) {
    announce(StreamFindings.failedIn(where, failure));
  }

  void announce(Finding finding) {
    Origin named = originIfNew(finding);
    if (named != null) {
      sink.found(named, finding);
    }
  }

  private synchronized @Nullable Origin originIfNew(Finding finding) {
    origin = origin == null ? new Origin(job.get(), AttachMessage.JVM, null) : origin;
    return finding.saysTheSameAs(said.put(finding)) ? null : origin;
  }
}
