package dev.rollcall.cluster;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a broker listens. */
final class Address {
  private final String host;
  private final int port;

  Address(String host, int port) {
    this.host = host;
    this.port = port;
  }

  static List<Address> parseAll(List<String> texts) throws LookupException {
    List<Address> addresses = new ArrayList<>();
    for (String text : texts) {
      addresses.add(parse(text));
    }
    return addresses;
  }

  /** Reads {@code host:port} or {@code [::1]:port}. */
  static Address parse(String text) throws LookupException {
    int colon = text.lastIndexOf(':');
    String port = text.substring(colon + 1);
    if (colon < 1 || !port.matches("\\d{1,5}") || Integer.parseInt(port) > 0xffff) {
      throw new LookupException("the broker address \"" + text + "\" is not host:port");
    }
    return new Address(text.substring(0, colon).replaceAll("[\\[\\]]", ""), Integer.parseInt(port));
  }

  String host() {
    return host;
  }

  int port() {
    return port;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address
        && host.equals(((Address) other).host)
        && port == ((Address) other).port;
  }

  @Override
  public int hashCode() {
    return 31 * host.hashCode() + port;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
