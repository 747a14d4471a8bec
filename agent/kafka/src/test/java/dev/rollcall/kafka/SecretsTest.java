package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.URIParameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.oauthbearer.internals.secured.LoginAccessTokenValidator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No message holds a part of a secret. The random secrets' letters are in no other text. */
class SecretsTest {
  private static final String JAAS = "sasl.jaas.config";
  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final String LETTERS = "äöüéèñ";
  private static final String ANY_LETTER = "(?iu)[" + LETTERS + "]";
  private static final String[] SLIPS = {
    "\"", "'", " ", ";", "=", "\\", "\n", "${", "}", "/*", "-"
  };

  private final Random random = new Random(17);

  @Test
  void kafkasParserIsNotQuoted() {
    List<Throwable> failures = new ArrayList<>();
    for (int round = 0; round < 3_000; round++) {
      String line = loginWithSlips();
      Throwable failure =
          catchThrowable(() -> JaasContext.loadClientContext(Map.of(JAAS, new Password(line))));
      if (failure != null) {
        failures.add(failure);
        assertThat(clause(Map.of(JAAS, line), failure) + Words.cause(failure))
            .as(line)
            .doesNotContainPattern(ANY_LETTER);
      }
    }
    assertThat(quoting(failures)).isGreaterThan(100);
  }

  @Test
  void theJdksParserIsNotQuoted(@TempDir Path folder) throws IOException {
    List<Throwable> failures = new ArrayList<>();
    for (int round = 0; round < 1_000; round++) {
      String text = "KafkaClient {\n" + loginWithSlips() + "\n};";
      URIParameter file = new URIParameter(Files.writeString(folder.resolve("jaas"), text).toUri());
      Throwable failure = catchThrowable(() -> Configuration.getInstance("JavaLoginConfig", file));
      if (failure != null) {
        failures.add(failure);
        assertThat(Words.cause(failure)).as(text).doesNotContainPattern(ANY_LETTER);
      }
    }
    assertThat(quoting(failures)).isGreaterThan(20);
  }

  @Test
  void aPlugInThatRepeatsAPartOfASecretIsNotQuoted() {
    for (int round = 0; round < 1_000; round++) {
      String secret = letters(4 + random.nextInt(20));
      int from = random.nextInt(secret.length() - 3);
      String part = secret.substring(from, from + 4 + random.nextInt(secret.length() - from - 3));
      List<Map<String, String>> places =
          List.of(
              Map.of(JAAS, PLAIN + " required username=\"u\" pin=\"" + secret + "\";"),
              Map.of(JAAS, PLAIN + " required password=\"x\"" + secret + "\";"),
              Map.of(JAAS, PLAIN + " required password=\"${file:/run/kafka:password}\";"),
              Map.of("ssl.key.password", secret),
              Map.of("vendor.api.key", secret),
              Map.of("sasl.oauthbearer.token.endpoint.url", "https://u:" + secret + "@idp/token"));
      for (Map<String, String> place : places) {
        assertThat(clause(place, new LoginException("refused " + part + "!")))
            .as(place.toString())
            .endsWith("(LoginException, whose text may hold a secret)");
      }
    }
  }

  @Test
  void aTokenThatKafkaCannotUseIsNotQuoted() {
    String token = letters(30);
    Throwable failure =
        catchThrowable(() -> new LoginAccessTokenValidator("scope", "sub").validate(token));

    assertThat(clause(Map.of(), failure))
        .contains("Malformed JWT")
        .doesNotContainPattern(ANY_LETTER);
  }

  @Test
  void aTextWithoutASecretIsKept() {
    String login = PLAIN + " required username=\"reader\" password=\"" + letters(12) + "\";";

    assertThat(clause(Map.of(JAAS, login), new LoginException("Invalid password for reader.")))
        .endsWith("(LoginException: Invalid password for reader)");
  }

  @ParameterizedTest
  @CsvSource({
    "sasl.jaas.config, com.example.Missing required password=missing;",
    "sasl.client.callback.handler.class, com.example.Missing",
    "sasl.login.callback.handler.class, com.example.Missing"
  })
  void aMissingClassIsNamed(String setting, String value) {
    Map<String, String> job = secured(Map.of(JAAS, PLAIN + " required username=u password=p;"));
    job.put(setting, value);

    try (Cluster cluster =
        JobClient.consumer(KafkaConsumer.class, job).connect(Settings.defaults())) {
      assertThat(catchThrowable(() -> cluster.topics(Set.of("orders"))))
          .hasMessage("the class com.example.Missing is not on the class path");
    }
  }

  @Test
  void listingGroupsKeepsSecretsToo() {
    Map<String, String> job = secured(Map.of(JAAS, PLAIN + " required password=\"ä\"öü\";"));

    assertThat(catchThrowable(() -> OperatorCluster.groups(job, Settings.defaults())))
        .hasNoCause()
        .hasMessageContaining("JAAS login cannot be parsed");
  }

  /** How many of these would have given a secret's letters away. */
  private static long quoting(List<Throwable> failures) {
    return failures.stream()
        .filter(
            failure ->
                failure
                    .toString()
                    .concat("" + failure.getCause())
                    .matches("(?s).*" + ANY_LETTER + ".*"))
        .count();
  }

  private String loginWithSlips() {
    StringBuilder password = new StringBuilder(letters(1 + random.nextInt(5)));
    for (int slips = 1 + random.nextInt(4); slips > 0; slips--) {
      password.append(SLIPS[random.nextInt(SLIPS.length)]).append(letters(random.nextInt(5)));
    }
    String quote = random.nextInt(3) == 0 ? "" : "\"";
    return PLAIN + " required username=\"reader\" password=" + quote + password + quote + ";";
  }

  private String letters(int count) {
    StringBuilder text = new StringBuilder();
    random.ints(count, 0, LETTERS.length()).forEach(at -> text.append(LETTERS.charAt(at)));
    return text.toString();
  }

  private static String clause(Map<String, String> login, Throwable failure) {
    return new Failures(new ClientSettings(secured(login), false)).clause(failure);
  }

  private static Map<String, String> secured(Map<String, String> login) {
    Map<String, String> job = new HashMap<>(login);
    job.put("bootstrap.servers", "127.0.0.1:0");
    job.put("security.protocol", "SASL_PLAINTEXT");
    job.put("sasl.mechanism", "PLAIN");
    return job;
  }
}
