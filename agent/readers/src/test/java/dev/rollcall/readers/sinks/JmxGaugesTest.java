package dev.rollcall.readers.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Eventually;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.findings.Origin;
import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmxGaugesTest {
  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final FindingSink sink = new JmxGauges();

  @Test
  void gaugesAreLiveFromTheFirstCheckUntilTheStreamCloses() throws Exception {
    Origin stream = new Origin("billing", "stream-0", null);
    ObjectName name = new ObjectName("dev.rollcall:type=Stream,job=billing,stream=stream-0");
    Gauges gauges = new Gauges();

    sink.checked(stream, List.of(Finding.of(Code.FETCH_TOO_SMALL, "t", "Small.").build()), gauges);
    Eventually.holds(() -> assertThat(server.getAttribute(name, "ErrorFindings")).isEqualTo(1L));
    assertThat(server.getAttribute(name, "Backlog")).isEqualTo(-1L);
    assertThat((Long) server.getAttribute(name, "LastGoodCheckAgeSeconds")).isBetween(0L, 600L);

    gauges.set(Gauge.BACKLOG, 50);
    gauges.set(Gauge.LAST_GOOD_CHECK, System.currentTimeMillis() - 900_000);
    sink.checked(stream, List.of(), gauges);
    assertThat(server.getAttribute(name, "Backlog")).isEqualTo(50L);
    assertThat(server.getAttribute(name, "ErrorFindings")).isEqualTo(0L);
    assertThat((Long) server.getAttribute(name, "LastGoodCheckAgeSeconds")).isBetween(900L, 1500L);

    sink.closed(stream);
    Eventually.holds(() -> assertThat(server.isRegistered(name)).isFalse());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a,b=c:d", "\"*?\\", "two\nlines"})
  void namesakesWithAnyJobNameEachGetABean(String job) throws Exception {
    List<Origin> streams = List.of(new Origin(job, "s", null), new Origin(job, "s", null));
    ObjectName all = new ObjectName("dev.rollcall:job=" + ObjectName.quote(job) + ",*");

    streams.forEach(stream -> sink.checked(stream, List.of(), new Gauges()));
    Eventually.holds(() -> assertThat(server.queryNames(all, null)).hasSize(2));

    streams.forEach(sink::closed);
    Eventually.holds(() -> assertThat(server.queryNames(all, null)).isEmpty());
  }
}
