package dev.rollcall.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.model.findings.AttachMessage;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Waits on a loopback port for the agent, which proves itself with a token. */
final class ReplyListener implements Closeable {
  /** The agent calls while it is being loaded, so this is only for a busy machine. */
  private static final int CALL_MILLIS = 5_000;

  /** A job's streams are found one after the other, so one verdict may not be the last. */
  private static final long QUIET_MILLIS = 1_500;

  private final ServerSocket server;
  private final String token = UUID.randomUUID().toString();
  private final long openedNanos = System.nanoTime();
  private final long waitMillis;

  ReplyListener(long waitMillis) throws IOException {
    this.waitMillis = waitMillis;
    server = new ServerSocket(0, 8, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    server.setSoTimeout(CALL_MILLIS);
  }

  String address() {
    return AttachMessage.address(server.getLocalPort(), token, waitMillis);
  }

  /** Feeds the verdict until it is whole or the wait is over. False if the agent never called. */
  boolean hear(AttachResult verdict) throws IOException {
    while (true) {
      Socket caller;
      try {
        caller = server.accept();
      } catch (SocketTimeoutException nobody) {
        return false;
      }
      try (Socket socket = caller) {
        socket.setSoTimeout(CALL_MILLIS);
        BufferedReader in =
            new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        if (token.equals(nextLine(in))) {
          socket.setSoTimeout((int) waitMillis + CALL_MILLIS);
          listen(in, verdict);
          return true;
        }
      }
    }
  }

  private void listen(BufferedReader in, AttachResult verdict) throws IOException {
    long lastNews = System.nanoTime();
    for (String line = nextLine(in); line != null; line = nextLine(in)) {
      if (verdict.take(line)) {
        lastNews = System.nanoTime();
      }
      if (verdict.isOff() || (verdict.isWhole() && millisSince(lastNews) > QUIET_MILLIS)) {
        return;
      }
    }
    if (millisSince(openedNanos) < waitMillis && !verdict.isWhole()) {
      throw new CommandFailure("The job ended, or broke the connection, before its verdict.");
    }
  }

  private static @Nullable String nextLine(BufferedReader in) throws IOException {
    try {
      return in.readLine();
    } catch (SocketTimeoutException | SocketException gone) {
      return null;
    }
  }

  private static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
