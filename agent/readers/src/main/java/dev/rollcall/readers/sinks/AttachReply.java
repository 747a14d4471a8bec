package dev.rollcall.readers.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.boot.Launcher;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends verdicts to the attach command over loopback, for as long as the command waits. */
final class AttachReply implements FindingSink {
  private static final Pattern ADDRESS = Pattern.compile("(\\d{1,5}),([\\w-]+),(\\d{1,9})");
  private static final int CONNECT_MILLIS = 5_000;
  private static final long POLL_MILLIS = 100;
  private static final int MAX_LINES = 10_000;

  private final BlockingQueue<String> outbox = new LinkedBlockingQueue<>(MAX_LINES);
  private final boolean awaitsReplay;
  private volatile boolean live;
  private final Set<Origin> showsProgress = new HashSet<>();

  private AttachReply(boolean awaitsReplay) {
    this.awaitsReplay = awaitsReplay;
  }

  static FindingSink open(String replyTo, Settings settings, boolean awaitsReplay) {
    AttachReply reply = new AttachReply(awaitsReplay);
    Matcher address = ADDRESS.matcher(replyTo);
    if (address.matches()) {
      int port = Integer.parseInt(address.group(1));
      long waitMillis = Long.parseLong(address.group(3));
      reply.live = true;
      reply.send(address.group(2) + "\n");
      reply.send(AttachMessage.VERSION.line(AttachMessage.JVM, Launcher.version()));
      settings
          .warnings()
          .forEach(problem -> reply.send(AttachMessage.PROBLEM.line(AttachMessage.JVM, problem)));
      reply.send(AttachMessage.MODE.line(AttachMessage.JVM, settings.mode().keyword()));
      Worker worker = new Worker("rollcall-attach");
      worker.run(() -> reply.deliver(port, waitMillis), 0);
      worker.retire();
    }
    return reply;
  }

  @Override
  public void opened(Origin origin) {
    send(AttachMessage.OPENED.line(origin.stream(), ""));
  }

  @Override
  public void found(Origin origin, Finding finding) {
    if (origin.stream().equals(AttachMessage.JVM)) {
      send(lineOf(origin, finding));
    } else if (live && isProgress(finding) && showsProgress.contains(origin)) {
      sendProgress(origin, finding);
    }
  }

  @Override
  public void checked(Origin origin, List<Finding> standing, Gauges gauges) {
    if (live && awaitsReplay && standing.stream().anyMatch(AttachReply::isProgress)) {
      if (showsProgress.add(origin)) {
        standing.stream()
            .filter(AttachReply::isProgress)
            .forEach(finding -> sendProgress(origin, finding));
      }
    } else if (live) {
      StringBuilder verdict = new StringBuilder();
      standing.forEach(finding -> verdict.append(lineOf(origin, finding)));
      send(verdict + AttachMessage.CHECKED.line(origin.stream(), ""));
    }
  }

  @Override
  public void closed(Origin origin) {
    send(AttachMessage.CLOSED.line(origin.stream(), ""));
  }

  private static boolean isProgress(Finding finding) {
    return finding.code() == Code.REPLAYING && finding.subject().isEmpty();
  }

  private void sendProgress(Origin origin, Finding finding) {
    send(AttachMessage.PROGRESS.line(origin.stream(), finding.level() + " " + finding.line()));
  }

  private static String lineOf(Origin origin, Finding finding) {
    return AttachMessage.FINDING.line(origin.stream(), finding.level() + " " + finding.line());
  }

  private void send(String lines) {
    if (live && !outbox.offer(lines)) {
      live = false;
    }
  }

  private void deliver(int port, long waitMillis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
    // The job's JVM may have a SOCKS proxy set, and may prefer IPv6.
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      socket.connect(new InetSocketAddress(loopback, port), CONNECT_MILLIS);
      OutputStream out = socket.getOutputStream();
      while (live && System.nanoTime() - deadline < 0) {
        String lines = outbox.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        // An empty line finds out whether the command has left.
        out.write((lines == null ? "\n" : lines).getBytes(UTF_8));
      }
      live = false;
      out.write(String.join("", outbox).getBytes(UTF_8));
    } catch (IOException | InterruptedException left) {
      // Nobody listens. The log has the findings too.
    } finally {
      live = false;
      outbox.clear();
    }
  }
}
