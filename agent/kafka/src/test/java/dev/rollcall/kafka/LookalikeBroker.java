package dev.rollcall.kafka;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.DescribeConfigsRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** Speaks today's protocol, but has no cluster id and no ZooKeeper, as Kafka's look-alikes do. */
final class LookalikeBroker implements AutoCloseable {
  static final int LIMIT = 5_000_000;

  private static final String HOST = "127.0.0.1";

  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getByName(HOST));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final boolean describesConfigs;
  private final short oldestDescribeConfigs;

  LookalikeBroker(boolean describesConfigs) throws IOException {
    this(describesConfigs, (short) 0);
  }

  LookalikeBroker(boolean describesConfigs, short oldestDescribeConfigs) throws IOException {
    this.oldestDescribeConfigs = oldestDescribeConfigs;
    this.describesConfigs = describesConfigs;
    threads.submit(this::accept);
  }

  String address() {
    return HOST + ":" + entrance.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    threads.shutdown();
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = entrance.accept();
      threads.submit(() -> serve(client));
    }
  }

  private Void serve(Socket client) throws IOException {
    try (client) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      DataOutputStream out = new DataOutputStream(client.getOutputStream());
      while (true) {
        ByteBuffer request = ByteBuffer.wrap(in.readNBytes(in.readInt()));
        RequestHeader header = RequestHeader.parse(request);
        ResponseHeader reply = header.toResponseHeader();
        ByteBuffer response =
            RequestUtils.serialize(
                reply.data(), reply.headerVersion(), answer(header, request), header.apiVersion());
        out.writeInt(response.remaining());
        out.write(response.array(), 0, response.remaining());
      }
    }
  }

  private ApiMessage answer(RequestHeader header, ByteBuffer request) {
    return switch (header.apiKey()) {
      case API_VERSIONS -> versions();
      case METADATA -> metadata();
      case DESCRIBE_CONFIGS -> configs(DescribeConfigsRequest.parse(request, header.apiVersion()));
      case OFFSET_FETCH -> refusedCommits();
      default -> throw new UnsupportedOperationException(header.toString());
    };
  }

  private ApiMessage versions() {
    ApiVersionsResponseData versions = new ApiVersionsResponseData();
    for (ApiKeys api : ApiKeys.zkBrokerApis()) {
      if (api != ApiKeys.DESCRIBE_CLUSTER
          && (describesConfigs || api != ApiKeys.DESCRIBE_CONFIGS)) {
        var range = ApiVersionsResponse.toApiVersion(api);
        versions
            .apiKeys()
            .add(
                api == ApiKeys.DESCRIBE_CONFIGS
                    ? range.setMinVersion(oldestDescribeConfigs)
                    : range);
      }
    }
    return versions;
  }

  private ApiMessage metadata() {
    MetadataResponseData metadata =
        new MetadataResponseData().setClusterId(null).setControllerId(0);
    metadata
        .brokers()
        .add(new MetadataResponseBroker().setHost(HOST).setPort(entrance.getLocalPort()));
    return metadata;
  }

  /** A topic that is named after an error gets that error. */
  private ApiMessage configs(DescribeConfigsRequest request) {
    if (request.version() < oldestDescribeConfigs) {
      throw new UnsupportedOperationException("version " + request.version());
    }
    var limit =
        new DescribeConfigsResourceResult().setName("max.message.bytes").setValue("" + LIMIT);
    return new DescribeConfigsResponseData()
        .setResults(
            request.data().resources().stream()
                .map(
                    resource ->
                        new DescribeConfigsResult()
                            .setResourceType(resource.resourceType())
                            .setResourceName(resource.resourceName())
                            .setErrorCode(errorNamed(resource.resourceName()).code())
                            .setConfigs(List.of(limit.setConfigSource((byte) 1))))
                .toList());
  }

  private static Errors errorNamed(String name) {
    return name.contains("_") ? Errors.valueOf(name) : Errors.NONE;
  }

  private static ApiMessage refusedCommits() {
    var refusal =
        new OffsetFetchResponsePartition()
            .setCommittedOffset(-1)
            .setErrorCode(Errors.UNSUPPORTED_VERSION.code());
    return new OffsetFetchResponseData()
        .setTopics(
            List.of(
                new OffsetFetchResponseTopic().setName("orders").setPartitions(List.of(refusal))));
  }
}
