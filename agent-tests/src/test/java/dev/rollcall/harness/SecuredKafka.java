package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * A broker with a second listener that needs TLS, a client certificate and a SASL login. Its one
 * user has only the rights that a scenario grants. The harness itself uses the open listener.
 */
public final class SecuredKafka {
  /** Every password here contains this. */
  public static final String SECRET = "Xq7-hush";

  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final String PASSWORD = "login-" + SECRET;
  private static final String STORE_PASSWORD = "store-" + SECRET;
  private static final String LISTENER = "listener.name.sasl_ssl.";

  private final String address = "127.0.0.1:" + Ports.free();
  private final Workspace workspace;
  private final Map<String, String> tls = new TreeMap<>();
  private final Broker broker;

  public SecuredKafka(Workspace workspace) {
    this.workspace = workspace;
    Path store = createSelfSignedKey();
    for (String kind : List.of("keystore", "truststore")) {
      tls.put("ssl." + kind + ".location", store.toString());
      tls.put("ssl." + kind + ".password", STORE_PASSWORD);
    }
    tls.put("ssl.key.password", STORE_PASSWORD);

    Map<String, String> settings = new HashMap<>(tls);
    settings.put("listeners", "PLAINTEXT://127.0.0.1:{port},SASL_SSL://" + address);
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put(LISTENER + "plain.sasl.jaas.config", LOGIN + "user_reader=\"" + PASSWORD + "\";");
    settings.put(LISTENER + "ssl.client.auth", "required");
    settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
    settings.put("super.users", "User:ANONYMOUS");
    broker = workspace.privateBroker(BrokerStack.KAFKA_2_8, settings);
    allow(AclOperation.READ, ResourceType.GROUP, "*");
  }

  public Broker broker() {
    return broker;
  }

  public void allow(AclOperation operation, Topic topic) {
    allow(operation, ResourceType.TOPIC, topic.name());
  }

  /** The user's Kafka settings. */
  public Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(tls);
    settings.put("bootstrap.servers", address);
    settings.put("security.protocol", "SASL_SSL");
    settings.put("sasl.mechanism", "PLAIN");
    settings.put("sasl.jaas.config", LOGIN + "username=\"reader\" password=\"" + PASSWORD + "\";");
    return settings;
  }

  /** Makes the job log in as the user. Clients before 0.10.2 take a login only from a JAAS file. */
  public Job loggedIn(Job job) {
    Map<String, String> settings = settings();
    if (job.stack == Stack.CLIENT_0_10 || job.stack == Stack.SPARK_2_1) {
      String entry = "KafkaClient { " + settings.remove("sasl.jaas.config") + " };";
      Path file = job.workspace.file("jaas.conf");
      Unchecked.run(() -> Files.writeString(file, entry));
      job = job.jvmOption("-Djava.security.auth.login.config=" + file);
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      job = job.kafka(setting.getKey(), setting.getValue());
    }
    return job;
  }

  private void allow(AclOperation operation, ResourceType type, String name) {
    AclBinding right =
        new AclBinding(
            new ResourcePattern(type, name, PatternType.LITERAL),
            new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      unchecked(admin.createAcls(List.of(right)).all()::get);
    }
  }

  /** One key serves the broker and the user, and both trust it. */
  private Path createSelfSignedKey() {
    Path store = workspace.file("keys.jks");
    List<String> command =
        new ArrayList<>(List.of(Jdk.CURRENT.home() + "/bin/keytool", "-genkeypair"));
    command.addAll(List.of("-keystore", store.toString(), "-storetype", "JKS", "-keyalg", "EC"));
    command.addAll(List.of("-storepass", STORE_PASSWORD, "-keypass", STORE_PASSWORD));
    command.addAll(List.of("-dname", "CN=localhost", "-ext", "SAN=ip:127.0.0.1,dns:localhost"));
    Commands.run(workspace, command);
    return store;
  }
}
