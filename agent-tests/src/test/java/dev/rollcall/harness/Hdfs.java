package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The name node and the data node of Hadoop's mini cluster jar, each in a JVM of its own. */
public final class Hdfs {
  private static final String NAME_NODE = "hdfs.server.namenode.NameNode";
  private static final String SITE = "hdfs-site.xml";
  private static final String SERVICE = "hdfs/localhost";
  private static final String WEB = "HTTP/localhost";

  private final String address = "hdfs://127.0.0.1:" + Ports.free();
  private final HadoopHome hadoop;
  private final Map<String, String> superuser;
  private final Child nameNode;

  public Hdfs(Workspace workspace) {
    this(workspace, null);
  }

  /** With a KDC, it admits Kerberos logins only. */
  public Hdfs(Workspace workspace, Kdc kdc) {
    hadoop = new HadoopHome(workspace, workspace.file("hadoop-conf"));
    hadoop.configure(SITE, workspace.temporaryFolder().resolve("hdfs"));
    hadoop.set("core-site.xml", "fs.defaultFS", address);
    superuser = kdc == null ? Map.of() : secure(kdc);

    hadoop.run(0, NAME_NODE, Map.of(), "-format");
    nameNode = hadoop.start(NAME_NODE, Map.of());
    nameNode.awaitLine("NameNode RPC up");
    hadoop
        .start("hdfs.server.datanode.DataNode", Map.of())
        .awaitLine("Successfully sent block report");
  }

  /** {@code hdfs://host:port}. */
  public String address() {
    return address;
  }

  /** The folder with its site files. */
  public Path conf() {
    return hadoop.conf;
  }

  public Child nameNode() {
    return nameNode;
  }

  /** Does what {@code hadoop fs} does, as the superuser. */
  public String fs(Object... arguments) {
    return hadoop.run(0, "fs.FsShell", superuser, arguments);
  }

  public void addHome(String user) {
    fs("-mkdir", "-p", "/user/" + user);
    fs("-chown", user, "/user/" + user);
  }

  /** Waits until an entry of the ledger in this folder has the line. */
  public void awaitLedgerLine(String folder, String line) {
    Await.until(
        line + " in " + folder,
        () -> {
          Child cat = hadoop.start("fs.FsShell", superuser, "-cat", folder + "/*/*/*/entry");
          cat.awaitExit();
          return cat.lines().contains(line);
        });
  }

  /** Does what {@code hadoop jar rollcall.jar} does, as the superuser. */
  public String rollcall(int status, Object... arguments) {
    return hadoop.run(status, "util.RunJar", superuser, withJar(arguments));
  }

  public AuditRun audit(String source) {
    Child audit = hadoop.start("util.RunJar", superuser, withJar("audit", source, "--json"));
    return new AuditRun(audit.awaitExit(), audit.output());
  }

  private static Object[] withJar(Object... arguments) {
    return Stream.concat(Stream.of(Project.agentJar()), Stream.of(arguments)).toArray();
  }

  /** Returns the environment that logs a command in. */
  private Map<String, String> secure(Kdc kdc) {
    String keytab = kdc.keytab(SERVICE, WEB).toString();
    hadoop.jvmOptions.add(kdc.jvmOption());
    hadoop.set("core-site.xml", "hadoop.security.authentication", "kerberos");
    hadoop.set(SITE, "dfs.block.access.token.enable", "true");
    // Else a data node asks for privileged ports or for TLS.
    hadoop.set(SITE, "ignore.secure.ports.for.testing", "true");
    hadoop.set(SITE, "dfs.web.authentication.kerberos.principal", Kdc.principal(WEB));
    for (String node : new String[] {"namenode", "datanode"}) {
      hadoop.set(SITE, "dfs." + node + ".kerberos.principal", Kdc.principal(SERVICE));
      hadoop.set(SITE, "dfs." + node + ".keytab.file", keytab);
    }
    return Map.of("KRB5PRINCIPAL", Kdc.principal(SERVICE), "KRB5KEYTAB", keytab);
  }
}
