package dev.rollcall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.cli.common.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these is refused before a connection is opened. The broker's address has no port. */
class CheckUsageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--topic orders | | Give --offsets or --group, or",
        "--group g --offsets FILE | orders,0,1 | not both",
        "--offsets FILE --checkpoint FILE | | not both",
        "--all-groups --complete | | is for one job",
        "--group g --watch soon | | --watch takes a time",
        "--offsets FILE --columns offset | orders,0,1 | --columns takes",
        "--checkpoint FILE | | not a local folder",
        "--group g --complete --json | | not both",
        "--client-version 2.8 | | Give --topic",
        "--group g --consumer-config FILE | | needs --client-version",
        "--group g --client-version 0.10 | | not \"0.10\"",
        "--group g --fetch-limit lots | | takes a size",
        "--group g --timeout 5 | | takes a time",
        "--offsets FILE.absent | | does not exist",
        "--group g --broker-config FILE.absent | | does not exist",
        "--offsets FILE | 0:12 | names no topic",
        "--offsets zk://hosts | | is not zk://hosts/path",
        "--group g --client-version 0.8 --consumer-config FILE | fetch.message.max.bytes=10m | is \"10m\"",
        "--group g --client-version 3 --consumer-config FILE | kafka.max.partition.fetch.bytes=1 | write it as max.partition",
        "--group g --producer-config FILE | max.request.size=3000000000 | is \"3000000000\"",
        "--group g --producer-config FILE | | holds no properties",
        "--offsets FILE | ssl.key.password=12,x | it holds a login, not offsets.",
        "--group g --command-config FILE | sasl.mechanism=PLAINssl.key.password=x | runs on into the setting after it",
        "--group g --class-path FILE.absent | | where there is nothing",
        "--group g --class-path FILE/* | | where there is nothing",
        "--group g | | is not host:port"
      })
  void saysWhatIsWrongInOneSentence(String flags, String content, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("given"), content == null ? "" : content);
    List<String> arguments = new ArrayList<>(List.of("check", "--bootstrap-server", "no-port"));
    Arrays.stream(flags.split(" "))
        .forEach(flag -> arguments.add(flag.replace("FILE", file.toString())));
    StringWriter errors = new StringWriter();

    int status =
        Main.commandLine()
            .setErr(new PrintWriter(errors))
            .execute(arguments.toArray(String[]::new));

    assertThat(status).isEqualTo(ExitStatus.COULD_NOT_CHECK);
    assertThat(errors.toString()).hasLineCount(1).contains(cause);
  }
}
