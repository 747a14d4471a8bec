package dev.rollcall.readers.sinks;

import dev.rollcall.boot.StandardError;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.Words;
import dev.rollcall.support.worker.Worker;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** Keeps one MBean per checked stream. A worker does it, because JMX is slow to start. */
final class JmxGauges implements FindingSink {
  private final Worker worker = new Worker("rollcall-jmx");
  private final Map<Origin, StreamGauges> beans = new ConcurrentHashMap<>();

  /** The worker alone uses it. */
  private final Map<Origin, ObjectName> names = new HashMap<>();

  @Override
  public void found(Origin origin, Finding finding) {}

  @Override
  public void checked(Origin origin, List<Finding> standing, Gauges gauges) {
    StreamGauges fresh = new StreamGauges(gauges);
    StreamGauges known = beans.putIfAbsent(origin, fresh);
    (known == null ? fresh : known).count(standing);
    if (known == null) {
      worker.run(() -> register(origin, fresh, 1), 0);
    }
  }

  @Override
  public void closed(Origin origin) {
    if (beans.remove(origin) != null) {
      worker.run(() -> unregister(origin), 0);
    }
  }

  private void register(Origin origin, StreamGauges bean, int attempt) {
    if (!beans.containsKey(origin)) {
      return;
    }
    String stream = origin.stream() + (attempt == 1 ? "" : "#" + attempt);
    try {
      String keys = "job=" + valueOf(origin.job()) + ",stream=" + valueOf(stream);
      ObjectName name = new ObjectName("dev.rollcall:type=Stream," + keys);
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new StandardMBean(bean, StreamMBean.class), name);
      names.put(origin, name);
    } catch (InstanceAlreadyExistsException namesake) {
      register(origin, bean, attempt + 1);
    } catch (JMException | RuntimeException | LinkageError failure) {
      StandardError.warn(Words.oneLine(stream + " has no JMX gauges: " + Words.cause(failure)));
    }
  }

  private void unregister(Origin origin) {
    ObjectName name = names.remove(origin);
    try {
      if (name != null) {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
      }
    } catch (JMException ignored) {
      // Somebody else has removed it.
    }
  }

  private static String valueOf(String text) {
    return text.matches("[^,=:\"*?\\\\\n]+") ? text : ObjectName.quote(text);
  }
}
