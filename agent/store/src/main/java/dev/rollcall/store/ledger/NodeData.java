package dev.rollcall.store.ledger;

import dev.rollcall.model.findings.Words;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Fits an entry into a node: as text while it is small, and through gzip when it is not. */
final class NodeData {
  private static final int MAX_PLAIN_BYTES = 256 << 10;

  /** A server drops the connection, with no reason given, at a request of 1 MiB. */
  private static final int MAX_BYTES = (1 << 20) - 4_096;

  private NodeData() {}

  static byte[] pack(byte[] text) throws IOException {
    if (text.length <= MAX_PLAIN_BYTES) {
      return text;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    if (packed.size() > MAX_BYTES) {
      throw new IOException(
          "the entry takes " + Words.count(packed.size(), "byte") + ", more than a node holds");
    }
    return packed.toByteArray();
  }

  static byte[] unpack(byte[] data) throws UnusableEntryException {
    if (data.length == 0 || data[0] != (byte) GZIPInputStream.GZIP_MAGIC) {
      return data;
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(data))) {
      byte[] chunk = new byte[8_192];
      for (int n = in.read(chunk); n > 0 && text.size() < Envelope.MAX_BYTES; n = in.read(chunk)) {
        text.write(chunk, 0, n);
      }
    } catch (IOException damaged) {
      throw Envelope.torn("it cannot be unpacked");
    }
    return text.toByteArray();
  }
}
