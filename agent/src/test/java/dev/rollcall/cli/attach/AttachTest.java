package dev.rollcall.cli.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.sinks.Sinks;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachTest {
  private static final Origin STREAM = new Origin("billing", "stream-0", null);

  private final StringWriter out = new StringWriter();
  private final AttachResult verdict = new AttachResult(new PrintWriter(out), "4711");

  @Test
  void settingsComeInEveryFormAndPathsAreTheOperators() {
    Properties properties = new Properties();
    properties.putAll(Map.of("rollcall.mode", "off", "rollcall.job", "billing", "user", "x"));

    assertThat(
            AgentArguments.of(
                properties, List.of("rollcall.mode=report", "findings=f.jsonl;ledger=zk://a/b")))
        .isEqualTo(
            "findings=%s;job=billing;ledger=zk://a/b;mode=report;"
                .formatted(Path.of("f.jsonl").toAbsolutePath()));
  }

  @ParameterizedTest
  @CsvSource({
    "mode, NAME=VALUE",
    "mode=fix, 'repair, report'",
    "mod=off, rollcall.mode",
    "reply-to=1, not a setting"
  })
  void badSettingReachesNoJob(String setting, String hint) {
    assertThatThrownBy(() -> AgentArguments.of(new Properties(), List.of(setting)))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining(hint)
        .hasMessageNotContaining("only reports");
  }

  @Test
  void waitsForEveryStreamAndHearsNoCallerWithoutTheToken() throws IOException {
    Origin second = new Origin("billing", "stream-1", null);
    Finding unread = Finding.of(Code.PARTITIONS_UNREAD, "t", "Half\tis unread.").build();
    try (ReplyListener listener = new ReplyListener(30_000)) {
      FindingSink stranger =
          Sinks.attachReply(listener.address().replaceAll(",.*,", ",other,"), false);
      stranger.checked(new Origin("other", "stranger", null), List.of(unread), new Gauges());
      FindingSink agent = Sinks.attachReply(listener.address(), false);
      agent.opened(STREAM);
      agent.opened(second);
      agent.checked(STREAM, List.of(), new Gauges());
      agent.checked(second, List.of(unread), new Gauges());
      agent.checked(second, List.of(unread), new Gauges());

      assertThat(listener.hear(verdict)).isTrue();
    }

    assertThat(verdict.conclude(30)).isEqualTo(1);
    assertThat(out.toString().lines().skip(1))
        .containsExactly(
            "stream-0: no findings", "stream-1: ERROR PARTITIONS_UNREAD Half is unread.");
  }

  @Test
  void theVerdictOnAReplayComesAfterItsProgress() throws IOException {
    Finding skipped = Finding.of(Code.RECORDS_SKIPPED, "t", "Ten.").build();
    try (ReplyListener listener = new ReplyListener(30_000)) {
      FindingSink agent = Sinks.attachReply(listener.address(), true);
      agent.opened(STREAM);
      agent.checked(
          STREAM, List.of(skipped, Finding.of(Code.REPLAYING, "t", "None.").build()), new Gauges());
      agent.found(STREAM, Finding.of(Code.REPLAYING, "t", "Half.").build());
      agent.checked(STREAM, List.of(Finding.of(Code.REPLAYED, "t", "All.").build()), new Gauges());
      listener.hear(verdict);
    }

    assertThat(verdict.conclude(30)).isZero();
    assertThat(out.toString().lines().skip(1))
        .containsExactly(
            "stream-0: WARN REPLAYING None.",
            "stream-0: WARN REPLAYING Half.",
            "stream-0: INFO REPLAYED All.");
  }

  @Test
  void streamWithoutAVerdictIsNeverFine() throws IOException {
    try (ReplyListener listener = new ReplyListener(3_000)) {
      Sinks.attachReply(listener.address(), false).opened(STREAM);
      listener.hear(verdict);
    }

    assertThatThrownBy(() -> verdict.conclude(3)).hasMessageContaining("came for stream-0");
  }

  @ParameterizedTest
  @CsvSource({
    "'Uid:\t7\t7', 'Uid:\t7\t8', belongs to the user",
    "'Tgid:\t42', 'Tgid:\t40', thread of process 40",
    "'State:\tS', 'State:\tT', is stopped",
    "'State:\tS', 'State:\tZ', has ended",
    "4ccf, 4ccb, -Xrs"
  })
  void processThatASignalWouldHarmOrNotReachIsRefused(
      String usual, String odd, String reason, @TempDir Path proc) throws IOException {
    String status = "State:\tS (sleeping)\nTgid:\t42\nUid:\t7\t7\t7\t7\nSigCgt:\t0000004ccf\n";
    for (String process : List.of("self", "42")) {
      Path folder = Files.createDirectory(proc.resolve(process));
      Files.writeString(folder.resolve("status"), status);
      Files.writeString(folder.resolve("maps"), "/jdk/lib/server/libjvm.so");
      Files.createFile(folder.resolve("cmdline"));
      Files.createFile(folder.resolve("environ"));
    }
    LinuxProcess process = new LinuxProcess(proc, "42");
    process.requireAttachable();

    Files.writeString(proc.resolve("42/status"), status.replace(usual, odd));

    assertThatThrownBy(process::requireAttachable).hasMessageContaining(reason);
  }
}
