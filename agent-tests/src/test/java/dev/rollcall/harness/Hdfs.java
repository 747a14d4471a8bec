package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The name node and the data node of Hadoop's mini cluster jar, each in a JVM of its own. */
public final class Hdfs {
  private static final String NAME_NODE = "hdfs.server.namenode.NameNode";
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
    hadoop.configure("hdfs-site.xml", workspace.temporaryFolder().resolve("hdfs"));
    Map<String, String> core = new TreeMap<>(Map.of("fs.defaultFS", address));
    superuser = kdc == null ? Map.of() : secure(kdc, core);
    StringBuilder site = new StringBuilder("<configuration>\n");
    core.forEach(
        (name, value) ->
            site.append(
                "<property><name>%s</name><value>%s</value></property>\n".formatted(name, value)));
    Unchecked.run(
        () -> Files.writeString(conf().resolve("core-site.xml"), site + "</configuration>\n"));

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
    Object[] all = Stream.concat(Stream.of(Project.agentJar()), Stream.of(arguments)).toArray();
    return hadoop.run(status, "util.RunJar", superuser, all);
  }

  /** Returns the environment that logs a command in. */
  private Map<String, String> secure(Kdc kdc, Map<String, String> site) {
    String keytab = kdc.keytab(SERVICE, WEB).toString();
    hadoop.jvmOptions.add(kdc.jvmOption());
    site.put("hadoop.security.authentication", "kerberos");
    site.put("dfs.block.access.token.enable", "true");
    // Else a data node asks for privileged ports or for TLS.
    site.put("ignore.secure.ports.for.testing", "true");
    site.put("dfs.web.authentication.kerberos.principal", Kdc.principal(WEB));
    for (String node : new String[] {"namenode", "datanode"}) {
      site.put("dfs." + node + ".kerberos.principal", Kdc.principal(SERVICE));
      site.put("dfs." + node + ".keytab.file", keytab);
    }
    return Map.of("KRB5PRINCIPAL", Kdc.principal(SERVICE), "KRB5KEYTAB", keytab);
  }
}
