package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What a fleet of idle streams that has started together asks of its cluster in a minute. */
final class FleetRow implements Row {
  private static final int JVMS = 10;
  private static final int STREAMS_EACH = 100;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration TO_START = Duration.ofMinutes(6);

  @Override
  public List<Line> measure(Lab lab) throws InterruptedException {
    Topic topic = lab.broker().createTopic("idle", 2);
    Job job =
        lab.consumer(Jdk.JAVA_17, "fleet", topic, 2)
            .kafka("bootstrap.servers", lab.tap().address())
            .arg("times", STREAMS_EACH)
            .withAgent("ledger=off;timeout=2m");
    List<RunningJob> fleet = IntStream.range(0, JVMS).mapToObj(number -> job.start()).toList();
    try {
      for (RunningJob jvm : fleet) {
        jvm.await("each first poll", TO_START, () -> jvm.output().contains("All have polled"));
      }
      // The look-ups drift apart in their first two intervals. The second minute is the sample.
      Thread.sleep(MINUTE.toMillis());
      lab.tap().forget();
      Thread.sleep(MINUTE.toMillis());
      int requests = lab.tap().requests().size();
      long busiest = lab.tap().mostInASecond();
      return List.of(
          new Line(
              Line.format("Requests a minute, %,d idle streams", JVMS * STREAMS_EACH),
              Jdk.JAVA_17,
              Line.format("%,d; %,d in the busiest second", requests, busiest),
              Line.format("%,d in each second if even", requests / 60),
              "at most 3× the even share in any second",
              busiest <= 3L * requests / 60));
    } finally {
      fleet.forEach(RunningJob::close);
    }
  }
}
