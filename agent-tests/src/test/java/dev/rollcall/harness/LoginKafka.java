package dev.rollcall.harness;

import static dev.rollcall.harness.SecuredKafka.SECRET;
import static dev.rollcall.harness.Unchecked.unchecked;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;

/**
 * A broker with a second listener that takes the user {@code reader} by Kerberos, SCRAM, OAuth or a
 * plain password. The harness itself uses the open listener.
 */
public final class LoginKafka {
  public static final String PASSWORD = "7-" + SECRET;

  private static final String SECURITY = "org.apache.kafka.common.security.";
  private static final String SCRAM = SECURITY + "scram.ScramLoginModule required";
  private static final String PLAIN = SECURITY + "plain.PlainLoginModule required";
  private static final String OAUTH = SECURITY + "oauthbearer.OAuthBearerLoginModule required";
  private static final String LISTENER = "listener.name.sasl_plaintext.";

  /** By name, which is a part of the broker's principal. */
  private final String address = "localhost:" + Ports.free();

  private final Kdc kdc;
  private final TokenServer tokens;
  private final Broker broker;

  public LoginKafka(Workspace workspace) {
    kdc = new Kdc(workspace);
    tokens = workspace.own(new TokenServer(PASSWORD));
    Map<String, String> settings = new HashMap<>();
    settings.put("-Djava.security.krb5.conf", kdc.krb5Conf().toString());
    settings.put("listeners", "PLAINTEXT://127.0.0.1:{port},SASL_PLAINTEXT://" + address);
    settings.put("sasl.enabled.mechanisms", "GSSAPI,SCRAM-SHA-512,OAUTHBEARER,PLAIN");
    settings.put("sasl.kerberos.service.name", "kafka");
    settings.put(LISTENER + "gssapi.sasl.jaas.config", kdc.login("kafka/localhost"));
    settings.put(LISTENER + "scram-sha-512.sasl.jaas.config", SCRAM + ";");
    settings.put(LISTENER + "plain.sasl.jaas.config", PLAIN + " user_reader=\"" + PASSWORD + "\";");
    settings.put(LISTENER + "oauthbearer.sasl.jaas.config", OAUTH + ";");
    settings.put(
        LISTENER + "oauthbearer.sasl.server.callback.handler.class",
        SECURITY + "oauthbearer.OAuthBearerValidatorCallbackHandler");
    settings.put(
        "sasl.oauthbearer.jwks.endpoint.url",
        tokens.writeKeySet(workspace.file("keys.json")).toUri().toString());
    broker = workspace.privateBroker(BrokerStack.KAFKA_3_9, settings);
    addScramUser();
  }

  public Broker broker() {
    return broker;
  }

  public Kdc kdc() {
    return kdc;
  }

  /** The user's Kafka settings for one of the mechanisms. */
  public Map<String, String> settings(String mechanism) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("bootstrap.servers", address);
    settings.put("security.protocol", "SASL_PLAINTEXT");
    settings.put("sasl.mechanism", mechanism);
    String user = " username=\"reader\" password=\"" + PASSWORD + "\";";
    switch (mechanism) {
      case "GSSAPI" -> {
        settings.put("sasl.kerberos.service.name", "kafka");
        settings.put("sasl.jaas.config", kdc.login("reader"));
      }
      case "OAUTHBEARER" -> {
        settings.put("sasl.oauthbearer.token.endpoint.url", tokens.url());
        settings.put(
            "sasl.login.callback.handler.class",
            SECURITY + "oauthbearer.OAuthBearerLoginCallbackHandler");
        settings.put(
            "sasl.jaas.config", OAUTH + " clientId=\"reader\" clientSecret=\"" + PASSWORD + "\";");
      }
      case "PLAIN" -> settings.put("sasl.jaas.config", PLAIN + user);
      default -> settings.put("sasl.jaas.config", SCRAM + user);
    }
    return settings;
  }

  private void addScramUser() {
    var user =
        new UserScramCredentialUpsertion(
            "reader", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      unchecked(admin.alterUserScramCredentials(List.of(user)).all()::get);
    }
    // The broker learns of the user through ZooKeeper, a moment later.
    Await.until("the SCRAM user", this::scramUserLogsIn);
  }

  private boolean scramUserLogsIn() {
    try (Admin admin = Admin.create(new HashMap<>(settings("SCRAM-SHA-512")))) {
      return admin
          .describeCluster()
          .nodes()
          .toCompletionStage()
          .handle((nodes, failure) -> failure == null)
          .toCompletableFuture()
          .join();
    }
  }
}
