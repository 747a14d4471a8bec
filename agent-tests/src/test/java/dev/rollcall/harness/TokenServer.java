package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;

/** An OAuth token endpoint on loopback. Its one client, {@code reader}, gets a signed token. */
public final class TokenServer implements AutoCloseable {
  private final KeyPair key = unchecked(() -> KeyPairGenerator.getInstance("RSA").genKeyPair());
  private final HttpServer server =
      unchecked(() -> HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0));
  private final String authorization;

  TokenServer(String clientSecret) {
    authorization =
        "Basic " + Base64.getEncoder().encodeToString(("reader:" + clientSecret).getBytes(UTF_8));
    server.createContext("/token", this::answer);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/token";
  }

  private String token() {
    long now = Instant.now().getEpochSecond();
    String claims = "{\"sub\":\"reader\",\"iat\":%d,\"exp\":%d}".formatted(now, now + 3600);
    String signed =
        encode("{\"alg\":\"RS256\",\"kid\":\"1\"}".getBytes(UTF_8))
            + "."
            + encode(claims.getBytes(UTF_8));
    return unchecked(
        () -> {
          Signature signature = Signature.getInstance("SHA256withRSA");
          signature.initSign(key.getPrivate());
          signature.update(signed.getBytes(UTF_8));
          return signed + "." + encode(signature.sign());
        });
  }

  /** Writes the key by which a broker verifies the tokens. */
  Path writeKeySet(Path file) {
    RSAPublicKey rsa = (RSAPublicKey) key.getPublic();
    String keys =
        "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"1\",\"n\":\"%s\",\"e\":\"%s\"}]}"
            .formatted(
                encode(rsa.getModulus().toByteArray()),
                encode(rsa.getPublicExponent().toByteArray()));
    return unchecked(() -> Files.writeString(file, keys));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean known = authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"));
      String body =
          known ? "{\"access_token\":\"" + token() + "\"}" : "{\"error\":\"invalid_client\"}";
      exchange.sendResponseHeaders(known ? 200 : 401, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
