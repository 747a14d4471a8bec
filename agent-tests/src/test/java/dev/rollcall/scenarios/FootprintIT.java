package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.benchmark.Footprint;
import dev.rollcall.benchmark.LookUps;
import dev.rollcall.benchmark.RequestTap;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The agent's costs that can be counted. Times and memory are the benchmark's business. */
class FootprintIT extends Scenario {
  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "CURRENT"})
  void withoutKafkaItStartsNoThreadAndLoadsNoLibrary(Jdk jdk) {
    Job job = Footprint.job(workspace, jdk);

    assertThat(Footprint.of(workspace, job)).isEqualTo(new Footprint(Set.of(), Set.of()));

    Footprint withKafka = Footprint.of(workspace, job.arg("load", Footprint.KAFKA_CONSUMER));
    assertThat(withKafka.threads()).isEmpty();
    assertThat(withKafka.privateClasses())
        .anyMatch(name -> name.startsWith("net.bytebuddy."))
        .noneMatch(name -> name.startsWith("org.apache."));
  }

  @FullTier
  @Test
  void lookUpsAreSharedAndDoNotGrowWithTheTopicOrTheCluster() {
    RequestTap tap = new RequestTap(workspace);
    LookUps lookUps = new LookUps(workspace, tap);
    Topic wide = tap.broker().createTopic("wide", 50);
    Topic[] narrow =
        Stream.generate(() -> tap.broker().createTopic("narrow", 2)).limit(3).toArray(Topic[]::new);

    List<String> one = lookUps.requests(Stack.CLIENT_3_9, Jdk.CURRENT, narrow[0]);

    assertThat(one).contains("Metadata", "ListOffsets").doesNotContain(RequestTap.ALL_TOPICS);
    assertThat(lookUps.requests(Stack.CLIENT_3_9, Jdk.CURRENT, wide)).isEqualTo(one);
    assertThat(lookUps.requests(Stack.CLIENT_3_9, Jdk.CURRENT, narrow)).isEqualTo(one);
  }
}
