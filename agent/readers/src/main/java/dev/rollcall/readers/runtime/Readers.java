package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.store.ledger.Ledger;
import java.io.File;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All the readers that the agent knows in this JVM, as the adapters see them. */
public final class Readers {
  /** A class may be loading meanwhile, and the logger may need it. */
  private static final long DELIVERY_MILLIS = 1_000;

  private static final long EXIT_MILLIS = 2_000;

  private final Threads threads;
  private final FindingSinks sink;
  private final CoreLoop loop;
  private final JvmFindings jvm;
  private final Supplier<Settings> settings;
  private final AtomicInteger sequence = new AtomicInteger();
  private final AtomicBoolean awaitsExit = new AtomicBoolean();
  private volatile boolean metTooLate;

  /** A ledger is opened by its place and the milliseconds that one call to it may take. */
  public Readers(
      Supplier<Settings> settings,
      FindingSinks sink,
      Threads threads,
      BiFunction<String, Long, Ledger> ledgers) {
    this.settings = settings;
    this.sink = sink;
    this.threads = threads;
    this.jvm = new JvmFindings(sink, () -> jobName(mainClass(), null));
    this.loop = new CoreLoop(threads, settings, sink, jvm, ledgers);
  }

  public Settings settings() {
    return settings.get();
  }

  public long now() {
    return threads.now();
  }

  /** A job's name. The program is the application's name or the main class. */
  public String jobName(String program, @Nullable String group) {
    String named = settings().job();
    return named != null ? named : program + (group == null ? "" : "/" + group);
  }

  /**
   * Makes a reader known. Its siblings count on it from now on, but it is checked only once it has
   * {@link ReaderHandle#begin begun}.
   *
   * @param gone whether the job has dropped it without closing it
   */
  public ReaderHandle open(
      ReaderSpec spec, Fetcher fetcher, Function<Settings, Cluster> connect, BooleanSupplier gone) {
    PublishedStatus status = new PublishedStatus(spec, gone, sink);
    loop.open(status, fetcher, connect);
    if (!awaitsExit.getAndSet(true)) {
      threads.atExit(this::jvmEnding);
    }
    return new ReaderHandle(status, loop, sink, threads, settings);
  }

  /** Connects for a reader that is still to come. What the cluster says now is not kept. */
  public void warmUp(
      Object connection, Function<Settings, Cluster> connect, Collection<String> topics) {
    Set<String> checked = new TreeSet<>(topics);
    checked.removeIf(settings()::excludes);
    if (!checked.isEmpty()) {
      loop.warmUp(connection, connect, checked);
    }
  }

  /** The settings have changed: tells a newcomer of every stream, and checks them all anew. */
  public void checkAgain(@Nullable FindingSink newcomer) {
    loop.settingsChanged(newcomer);
    if (metTooLate) {
      threads.onCore(0, () -> metTooLate(null));
    }
  }

  /** Records where each reader stands, since a job that gets a signal may never close them. */
  public void jvmEnding() {
    loop.jvmEnding();
    long from = now();
    long millis = Math.min(settings().timeoutMillis(), EXIT_MILLIS);
    threads.await(() -> loop.isUpToDate() && loop.ledger.isIdle(), millis);
    sink.awaitDelivery(millis - (now() - from));
  }

  /** Reports a known class or object that is not as expected. */
  public void leftAlone(String className, String why) {
    jvm.announce(StreamFindings.leftAlone(className, why));
    awaitDelivery();
  }

  /** Reports an error of the agent's own. */
  public void failedIn(String where, Throwable failure) {
    jvm.failedIn(where, failure);
    awaitDelivery();
  }

  /** Gives the one verdict that a consumer made before a late attach can get. */
  public void metTooLate(@Nullable ClassLoader loader) {
    Origin origin = new Origin(jobName(mainClass(), null), nextName("consumer"), loader);
    Finding finding = StreamFindings.metTooLate();
    sink.opened(origin);
    sink.found(origin, finding);
    sink.checked(origin, Collections.singletonList(finding), new Gauges());
    sink.closed(origin);
    metTooLate = true;
    awaitDelivery();
  }

  /** A name such as {@code consumer-3}, for a stream that has no number of its own. */
  public String nextName(String kind) {
    return kind + "-" + sequence.incrementAndGet();
  }

  /** The main class, or the jar's file name. The arguments after it may hold secrets. */
  public static String mainClass() {
    String program = System.getProperty("sun.java.command", "java").split(" ", -1)[0];
    return program.substring(program.lastIndexOf(File.separatorChar) + 1);
  }

  /** The job may end next. The agent's own threads never wait for the sinks. */
  private void awaitDelivery() {
    if (!SystemThreads.isOwn()) {
      sink.awaitDelivery(Math.min(settings().timeoutMillis(), DELIVERY_MILLIS));
    }
  }
}
