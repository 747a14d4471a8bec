package dev.rollcall.harness;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import org.testcontainers.kafka.KafkaContainer;

/** A KRaft broker in a container. Compiled only in the {@code docker} profile. */
final class DockerBroker implements Broker {
  private static final int CLIENT_PORT = 9092;

  private final BrokerStack stack;
  private final KafkaContainer container;

  DockerBroker(BrokerStack stack) {
    this.stack = stack;
    // A fixed port keeps the address over a restart.
    PortBinding loopback =
        new PortBinding(
            Binding.bindIpAndPort("127.0.0.1", Ports.free()), ExposedPort.tcp(CLIENT_PORT));
    container =
        new KafkaContainer("apache/kafka:" + stack.version())
            .withCreateContainerCmdModifier(
                create -> create.getHostConfig().withPortBindings(loopback));
    container.start();
  }

  @Override
  public BrokerStack stack() {
    return stack;
  }

  @Override
  public int id() {
    return Integer.parseInt(container.getEnvMap().get("KAFKA_NODE_ID"));
  }

  @Override
  public String bootstrapServers() {
    return container.getBootstrapServers();
  }

  @Override
  public ZooKeeper zooKeeper() {
    throw new UnsupportedOperationException("This broker has no ZooKeeper");
  }

  @Override
  public Administration admin() {
    return new ApiAdministration(bootstrapServers());
  }

  @Override
  public void stop() {
    container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void start() {
    container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
    // The admin client retries until the broker answers.
    admin().topics();
  }

  @Override
  public void freeze() {
    container.getDockerClient().pauseContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void thaw() {
    container.getDockerClient().unpauseContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void close() {
    container.stop();
  }
}
