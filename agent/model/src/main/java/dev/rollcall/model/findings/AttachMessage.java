package dev.rollcall.model.findings;

/**
 * The lines that the agent sends to the attach command, after the command's token. Each is a kind,
 * a stream and a text, with tabs between. The command may be a later release than the agent.
 */
public enum AttachMessage {
  /** The text is the agent's version. */
  VERSION,
  /** The text says what is wrong with a setting. */
  PROBLEM,
  /** The text is the mode in force. */
  MODE,
  OPENED,
  /** The text is a finding's level, a space, and its line. */
  FINDING,
  /** The text is a finding's line on a replay. The verdict follows when that has ended. */
  PROGRESS,
  /** The stream's standing findings have all been sent. */
  CHECKED,
  CLOSED;

  /** The stream of what concerns no stream. */
  public static final String JVM = "jvm";

  /** The value of the agent argument that asks for a reply on this loopback port. */
  public static String address(int port, String token, long waitMillis) {
    return port + "," + token + "," + waitMillis;
  }

  public String line(String stream, String text) {
    return name() + "\t" + Words.oneLine(stream) + "\t" + Words.oneLine(text) + "\n";
  }
}
