package dev.rollcall.kafka;

import java.util.ArrayList;
import java.util.List;
import lombok.Value;

/** Where a broker listens. */
@Value
class Address {
  String host;
  int port;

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

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
