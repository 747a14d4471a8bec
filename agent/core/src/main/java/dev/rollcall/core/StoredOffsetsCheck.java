package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.rules.GapSupport;
import dev.rollcall.core.rules.ReaderType;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Runs the core once on a job of which only the stored offsets, and perhaps the ledger, are seen.
 */
@RequiredArgsConstructor
public final class StoredOffsetsCheck {
  private final ReaderType readerType;
  private final Settings settings;
  private final LookupResponse cluster;
  private final Map<String, TopicLimits> limits;
  private final long now;

  /**
   * What the agent would say of a reader that starts one topic at these offsets, sizes aside.
   *
   * @param job its name in the ledger
   */
  public List<Finding> judge(Map<Partition, Long> offsets, String job, LedgerResponse ledger) {
    Requests asked = new Requests();
    Core core = new Core(settings, asked);
    KafkaSettings none = new KafkaSettings(Collections.emptyMap());
    boolean mindsGaps = readerType.readsInBatches() && !readerType.checkpointsAdded();
    ReaderSpec spec =
        new ReaderSpec(readerType, "", "", job, none)
            .batches(0, mindsGaps ? GapSupport.OFF : null, false)
            .offline();
    core.join(spec, none.fetcher(Fetcher.Kind.KAFKA_CONSUMER, false, 0, null), now);
    core.tell(
        spec,
        reader -> {
          reader.assigned(offsets.keySet(), Collections.emptyMap());
          reader.opened(offsets);
          reader.beganReading();
        },
        now);
    LookupRequest request = Objects.requireNonNull(asked.request);
    core.answered(request, cluster, now);
    String topic = asked.entryOf;
    if (topic != null) {
      core.tell(spec, reader -> reader.ledgerAnswered(topic, ledger), now);
    }
    core.limitsAnswered(request, limits, now);
    return asked.findings;
  }

  private static final class Requests implements Effects {
    @Nullable LookupRequest request;
    @Nullable String entryOf;
    List<Finding> findings = new ArrayList<>();

    @Override
    public void askCluster(LookupRequest asked) {
      request = asked;
    }

    @Override
    public void loadEntry(ReaderSpec reader, String place, String job, String topic) {
      entryOf = topic;
    }

    @Override
    public void publish(ReaderSpec reader, ReaderStatus status) {
      findings = new ArrayList<>(status.findings);
    }
  }
}
