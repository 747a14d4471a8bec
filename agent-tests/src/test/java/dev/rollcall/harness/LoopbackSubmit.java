package dev.rollcall.harness;

import java.lang.reflect.Field;
import java.net.InetAddress;

/**
 * {@code SparkSubmit} for Spark 1.x, which opens its file and block servers on all interfaces and
 * has no setting against it. This makes the JVM's wildcard address the loopback one.
 *
 * <p>It runs on Java 7 and 8, so it must use nothing newer than Java 7, not even string joins.
 */
public final class LoopbackSubmit {
  private LoopbackSubmit() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Field implementation = InetAddress.class.getDeclaredField("impl");
    implementation.setAccessible(true);
    Object addresses = implementation.get(null);
    Field wildcard = addresses.getClass().getDeclaredField("anyLocalAddress");
    wildcard.setAccessible(true);
    wildcard.set(addresses, InetAddress.getLoopbackAddress());
    Class.forName("org.apache.spark.deploy.SparkSubmit")
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }
}
