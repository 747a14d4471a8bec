package dev.rollcall.store.ledger;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** An entry is stored as text while it is small, and through gzip when it is not. */
final class Packing {
  private static final int MAX_PLAIN_BYTES = 256 << 10;

  private Packing() {}

  static byte[] pack(byte[] text) throws IOException {
    if (text.length <= MAX_PLAIN_BYTES) {
      return text;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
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
