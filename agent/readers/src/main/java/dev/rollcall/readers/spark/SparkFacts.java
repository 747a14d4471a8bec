package dev.rollcall.readers.spark;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.store.backend.Hadoop;
import dev.rollcall.support.reflect.Reflect;
import org.jspecify.annotations.Nullable;

/** What an application's configuration says about where its records are fetched. */
public final class SparkFacts {
  private static final long MEGABYTE = 1 << 20;

  public final String appName;
  public final FetchingJvms workers;

  /** Whether the job asks for it. {@link #gapSupport} says whether a stream can comply. */
  public final boolean allowsGaps;

  private final boolean isInClusterMode;
  private final @Nullable String defaultLedger;

  /** It must be made on one of the job's threads. The stores use this driver's Hadoop from now. */
  public SparkFacts(Object sparkContext) {
    Object conf = Reflect.call(sparkContext, "getConf");
    appName = text(conf, "spark.app.name");
    allowsGaps = Boolean.parseBoolean(text(conf, GapSupport.SETTING));
    String master = text(conf, "spark.master");
    isInClusterMode = isInClusterMode(conf, master);
    defaultLedger = defaultLedgerOf(sparkContext);
    workers =
        master.matches("local(\\[.*)?")
            ? new FetchingJvms(
                FetchingJvms.Kind.SPARK_LOCAL, Runtime.getRuntime().maxMemory(), 1, threads(master))
            : executors(conf, (Integer) Reflect.call(sparkContext, "executorMemory") * MEGABYTE);
  }

  /** For a direct stream of either connector. */
  public GapSupport gapSupport(Object stream) {
    return Connectors.gapSupport(stream.getClass(), allowsGaps);
  }

  /** Tells a reader's spec where its driver runs. */
  public ReaderSpec describe(ReaderSpec spec) {
    return spec.inDriver(defaultLedger, isInClusterMode);
  }

  /** A pod submits its own driver in client mode, and Spark before 1.5 records no mode. */
  private static boolean isInClusterMode(Object conf, String master) {
    return text(conf, "spark.submit.deployMode").equals("cluster")
        || Boolean.parseBoolean(text(conf, "spark.kubernetes.submitInDriver"))
        || master.matches("yarn-(cluster|standalone)")
        || Readers.mainClass().equals("org.apache.spark.deploy.worker.DriverWrapper");
  }

  private static @Nullable String defaultLedgerOf(Object sparkContext) {
    try {
      Hadoop.useDrivers(Reflect.call(sparkContext, "hadoopConfiguration"));
      return Hadoop.homeAddress();
    } catch (RuntimeException | LinkageError unusable) {
      // A job can run with a Hadoop that does not work, and still deserves its checks.
      return null;
    }
  }

  private static int threads(String master) {
    if (master.contains("*")) {
      return Runtime.getRuntime().availableProcessors();
    }
    return Math.max(1, number(master.replaceAll("^local\\[?\\s*(\\d*).*", "$1")));
  }

  private static FetchingJvms executors(Object conf, long heap) {
    int cores = number(text(conf, "spark.executor.cores"));
    int executors = number(text(conf, "spark.executor.instances"));
    String master = text(conf, "spark.master");
    if (master.startsWith("spark:")) {
      executors = cores == 0 ? 0 : number(text(conf, "spark.cores.max")) / cores;
    } else if (master.startsWith("yarn") || master.startsWith("k8s")) {
      cores = Math.max(cores, 1);
    }
    boolean varies = Boolean.parseBoolean(text(conf, "spark.dynamicAllocation.enabled"));
    return new FetchingJvms(FetchingJvms.Kind.SPARK_EXECUTORS, heap, varies ? 0 : executors, cores);
  }

  private static String text(Object conf, String name) {
    return ((String) Reflect.call(conf, "get", name, "")).trim();
  }

  private static int number(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }
}
