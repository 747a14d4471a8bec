package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;

/** One scenario's folder, and the jobs and private brokers that end with it. */
public final class Workspace implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Path folder;
  private final String group = "group-" + COUNT.incrementAndGet();
  private final AtomicInteger files = new AtomicInteger();
  private final List<AutoCloseable> owned = new CopyOnWriteArrayList<>();

  public Workspace(String name) {
    folder = Project.emptyFolder(name);
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  /** The {@code user.home} of this scenario's jobs, and so the parent of their default ledger. */
  public Path home() {
    return subfolder("home");
  }

  /** The {@code group.id} of this scenario's jobs. */
  public String group() {
    return group;
  }

  /** A job that needs no broker. */
  public Job job(Stack stack, Program program) {
    return new Job(this, stack, program);
  }

  /** A job that knows its broker and group, with short batches. */
  public Job job(Stack stack, Program program, Broker broker) {
    Job job =
        new Job(this, stack, program)
            .arg("batch", stack.isSpark() ? 500 : 200)
            .kafka("group.id", group);
    if (program.equals(Program.RECEIVER)) {
      return job.kafka("zookeeper.connect", broker.zooKeeper().address());
    }
    return job.kafka(
        stack.hasOldConnector() ? "metadata.broker.list" : "bootstrap.servers",
        broker.bootstrapServers());
  }

  /** The direct-stream sample for this Spark, on the store that {@link #store} returns. */
  public Job directStream(Stack stack, Broker broker) {
    Program sample = stack.hasOldConnector() ? Program.ZOOKEEPER_OFFSETS : Program.SQL_OFFSETS;
    return job(stack, sample, broker).offsets(store(stack, broker));
  }

  public OffsetStore store(Stack stack, Broker broker) {
    return stack.hasOldConnector()
        ? new ZooKeeperStore(broker.zooKeeper(), "/offsets/" + group)
        : new SqlStore(file("offsets"));
  }

  /** A broker that this scenario may break, with these settings on top of the usual ones. */
  public LocalBroker privateBroker(BrokerStack stack, Map<String, String> settings) {
    return own(new LocalBroker(stack, kafkaFolder(), settings));
  }

  /** The same, with all its clients' traffic going through the proxy. */
  public LocalBroker privateBroker(
      BrokerStack stack, Map<String, String> settings, LookupProxy proxy) {
    return own(new LocalBroker(stack, kafkaFolder(), settings, proxy::inFrontOf));
  }

  /** Three brokers that this scenario may break, with these settings on top of the usual ones. */
  public BrokerCluster privateCluster(BrokerStack stack, Map<String, String> settings) {
    return own(new BrokerCluster(stack, kafkaFolder(), settings, IntUnaryOperator.identity()));
  }

  /** The same, with all their traffic going through the proxy. */
  public BrokerCluster privateCluster(
      BrokerStack stack, Map<String, String> settings, LookupProxy proxy) {
    return own(new BrokerCluster(stack, kafkaFolder(), settings, proxy::inFrontOf));
  }

  public ZooKeeper privateZooKeeper(BrokerStack stack, String... jvmOptions) {
    return own(new ZooKeeper(stack, subfolder("zookeeper-" + files.incrementAndGet()), jvmOptions));
  }

  /** Starts any command in this folder, with its output in a log there. */
  public Child start(String name, List<String> command) {
    return own(new Child(command, JobCommand.LOOPBACK, nextLog(name)));
  }

  public <T extends AutoCloseable> T own(T resource) {
    owned.add(0, resource);
    return resource;
  }

  public Path nextLog(String name) {
    return nextFile(name, "log");
  }

  Path nextFile(String name, String extension) {
    return file(name + "-" + files.incrementAndGet() + "." + extension);
  }

  @Override
  public void close() {
    owned.forEach(resource -> Unchecked.run(resource::close));
    Project.delete(temporaryFolder());
  }

  Path temporaryFolder() {
    return subfolder("tmp");
  }

  private Path kafkaFolder() {
    return subfolder("kafka-" + files.incrementAndGet());
  }

  private Path subfolder(String name) {
    return unchecked(() -> Files.createDirectories(file(name)));
  }
}
