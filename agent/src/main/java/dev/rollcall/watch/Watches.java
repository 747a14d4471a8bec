package dev.rollcall.watch;

import dev.rollcall.findings.Board;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.FindingSink;
import dev.rollcall.findings.Gauges;
import dev.rollcall.findings.Origin;
import dev.rollcall.findings.Outlets;
import dev.rollcall.findings.Words;
import dev.rollcall.settings.Settings;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that the agent watches in this JVM. */
public final class Watches {
  private static final String THREAD_PREFIX = "rollcall-";

  final Outlets outlets;
  final Siblings siblings = new Siblings();
  final LedgerDesk desk;

  private final Supplier<Settings> settings;
  private final Map<Object, Session> sessions = new HashMap<>();
  private final Map<StreamWatch, Session> streams = new LinkedHashMap<>();
  private final AtomicInteger sequence = new AtomicInteger();
  private @Nullable Board jvmBoard;
  private volatile boolean metTooLate;

  public Watches(Supplier<Settings> settings, Outlets outlets) {
    this.settings = settings;
    this.outlets = outlets;
    this.desk = new LedgerDesk(settings);
  }

  /** Whether this thread is the agent's, so that a consumer on it is no reader of the job's. */
  public static boolean isOwnThread() {
    return Thread.currentThread().getName().startsWith(THREAD_PREFIX);
  }

  /** It inherits the job's context class loader, through which login plug-ins are found. */
  private static void startThread(Session session) {
    Thread thread = new Thread(session, THREAD_PREFIX + "watch");
    thread.setDaemon(true);
    // Spark's default handler would end the JVM.
    thread.setUncaughtExceptionHandler(
        (ended, failure) ->
            System.err.println(
                "rollcall: CHECK_FAILED Rollcall has stopped checking: "
                    + Words.oneLine(Words.cause(failure))));
    thread.start();
  }

  public Settings settings() {
    return settings.get();
  }

  /** The {@link System#nanoTime()} at which a wait that begins now must end. */
  public long deadline() {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(settings().timeoutMillis());
  }

  /** Names a stream. The program is the application's name or the main class. */
  public Origin origin(
      String program, @Nullable String group, String stream, @Nullable ClassLoader loader) {
    String named = settings().job();
    String job = named != null ? named : program + (group == null ? "" : "/" + group);
    return new Origin(job, stream, loader);
  }

  /** Notes a consumer that has partitions but has not polled, so that its siblings wait for it. */
  public void expect(Holdings holdings, Traits traits) {
    siblings.expect(holdings, traits);
  }

  public void forget(Holdings holdings) {
    siblings.leave(holdings);
  }

  /** Makes a stream's watch, which does nothing until it is {@link #begin begun}. */
  public StreamWatch open(Origin origin, Traits traits, Holdings holdings, Reader reader) {
    siblings.join(holdings, traits);
    return new StreamWatch(this, origin, traits, holdings, reader);
  }

  /** Starts the first check in the background. Streams that may be siblings are opened first. */
  public void begin(StreamWatch stream) {
    outlets.opened(stream.origin);
    stream.agenda.askNow();
    synchronized (this) {
      Object key = stream.traits.client.sharingKey();
      Session session = sessions.get(key);
      if (session == null || !session.add(stream)) {
        session = new Session(this, stream.traits.client);
        session.add(stream);
        sessions.put(key, session);
        startThread(session);
      }
      streams.put(stream, session);
    }
    askSiblingsOf(stream);
  }

  /** The settings have changed: tells a newcomer of every stream, and checks them all anew. */
  public void checkAgain(@Nullable FindingSink newcomer) {
    List<StreamWatch> all = all();
    if (newcomer != null) {
      all.forEach(stream -> newcomer.opened(stream.origin));
    }
    all.forEach(this::refresh);
    if (metTooLate) {
      metTooLate(null);
    }
  }

  /** Reports a known class or object that is not as expected. */
  public void leftAlone(String className, String why) {
    jvmBoard().announce(StreamFindings.leftAlone(className, why));
  }

  /** Reports an error of the agent's own. */
  public void failedIn(String where, Throwable failure) {
    jvmBoard().announce(StreamFindings.failedIn(where, failure));
  }

  /** Gives the one verdict that a consumer made before a late attach can get. */
  public void metTooLate(@Nullable ClassLoader loader) {
    Origin origin = origin(mainClass(), null, nextName("consumer"), loader);
    Finding finding = StreamFindings.metTooLate();
    outlets.opened(origin);
    outlets.found(origin, finding);
    outlets.checked(origin, Collections.singletonList(finding), new Gauges());
    outlets.closed(origin);
    metTooLate = true;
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

  /** It has no class loader, so it uses no logger: it is also told from inside class loading. */
  private synchronized Board jvmBoard() {
    if (jvmBoard == null) {
      jvmBoard = new Board(origin(mainClass(), null, "jvm", null), outlets);
    }
    return jvmBoard;
  }

  /** Asks for a check: one that the job can wait for, or one that may come a little later. */
  void ask(StreamWatch stream, boolean now) {
    if (now) {
      stream.agenda.askNow();
    } else {
      stream.agenda.askSoon(false);
    }
    wake(stream);
  }

  /** Asks for a check at once that nobody waits for. */
  void refresh(StreamWatch stream) {
    stream.agenda.askSoon(true);
    wake(stream);
  }

  void askSiblingsOf(StreamWatch stream) {
    Set<String> topics = stream.holdings.topics();
    for (StreamWatch other : all()) {
      if (other != stream
          && Siblings.areKin(stream.traits, other.traits)
          && !Collections.disjoint(topics, other.holdings.topics())) {
        ask(other, false);
      }
    }
  }

  void checked(StreamWatch stream) {
    boolean verdictIsIn = !stream.changes.areUnderWay() || stream.changes.areOverdue();
    if (verdictIsIn && isOpen(stream)) {
      outlets.checked(stream.origin, stream.board.standing(), stream.gauges);
      if (!isOpen(stream)) {
        // It closed in between, and the sinks must not keep it.
        outlets.closed(stream.origin);
      }
    }
  }

  void close(StreamWatch stream) {
    Session session;
    synchronized (this) {
      session = streams.remove(stream);
    }
    siblings.leave(stream.holdings);
    if (session != null) {
      session.remove(stream);
      stream.topics.close();
      outlets.closed(stream.origin);
    }
  }

  synchronized void ended(Session session) {
    sessions.values().remove(session);
  }

  private synchronized boolean isOpen(StreamWatch stream) {
    return streams.containsKey(stream);
  }

  private synchronized List<StreamWatch> all() {
    return new ArrayList<>(streams.keySet());
  }

  private synchronized void wake(StreamWatch stream) {
    Session session = streams.get(stream);
    if (session != null) {
      session.wake();
    }
  }
}
