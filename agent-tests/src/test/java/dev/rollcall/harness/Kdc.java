package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * A Kerberos KDC on loopback, inside this JVM. Only child JVMs should log in to it: a JVM has one
 * Kerberos configuration, and scenarios run side by side.
 */
public final class Kdc implements AutoCloseable {
  public static final String REALM = "EXAMPLE.TEST";

  private final Path folder;
  private final int port = Ports.free();
  private final SimpleKdcServer server = unchecked(SimpleKdcServer::new);

  /** It ends with the workspace. */
  public Kdc(Workspace workspace) {
    folder = unchecked(() -> Files.createDirectories(workspace.file("kdc-" + port)));
    server.setWorkDir(folder.toFile());
    server.setKdcRealm(REALM);
    server.setKdcHost("127.0.0.1");
    server.setKdcTcpPort(port);
    server.setAllowUdp(false);
    Unchecked.run(server::init);
    Unchecked.run(server::start);
    Unchecked.run(() -> Files.writeString(krb5Conf(), configuration()));
    workspace.own(this);
  }

  /** The full name of a user such as {@code job}, or a service such as {@code kafka/localhost}. */
  public static String principal(String name) {
    return name + "@" + REALM;
  }

  /** A new keytab with these principals' keys. Those that do not exist yet are created. */
  public synchronized Path keytab(String... names) {
    Path keytab = unchecked(() -> Files.createTempFile(folder, "keys", ".keytab"));
    Unchecked.run(() -> Files.delete(keytab));
    for (String name : names) {
      if (unchecked(() -> server.getKadmin().getPrincipal(principal(name))) == null) {
        Unchecked.run(() -> server.createPrincipal(principal(name)));
      }
      Unchecked.run(() -> server.exportPrincipal(principal(name), keytab.toFile()));
    }
    return keytab;
  }

  /** The line of a JAAS section, up to its semicolon, that logs this principal in by a keytab. */
  public String login(String name) {
    return ("com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true"
            + " keyTab=\"%s\" principal=\"%s\";")
        .formatted(keytab(name), principal(name));
  }

  public Path krb5Conf() {
    return folder.resolve("loopback-krb5.conf");
  }

  /** What each JVM that logs in or accepts logins must be started with. */
  public String jvmOption() {
    return "-Djava.security.krb5.conf=" + krb5Conf();
  }

  @Override
  public void close() {
    Unchecked.run(server::stop);
  }

  private String configuration() {
    return """
        [libdefaults]
          default_realm = %1$s
          dns_lookup_kdc = false
          dns_lookup_realm = false
          dns_canonicalize_hostname = false
          rdns = false
          udp_preference_limit = 1
        [realms]
          %1$s = {
            kdc = 127.0.0.1:%2$d
          }
        """
        .formatted(REALM, port);
  }
}
