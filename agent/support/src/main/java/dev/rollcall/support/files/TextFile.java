package dev.rollcall.support.files;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads a user's text file. A failure's message is a clause that names the file and the cause. */
public final class TextFile {
  private static final int MAX_BYTES = 64 << 20;
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private TextFile() {}

  /** The text, from UTF-8, UTF-16 or Latin-1, with plain line feeds and no byte order mark. */
  public static String read(String path) throws IOException {
    File file = new File(path);
    if (!file.exists() || file.isDirectory()) {
      throw new IOException(
          path + (file.exists() ? " is a folder, not a file" : " does not exist"));
    }
    if (!file.canRead()) {
      throw new IOException(path + " may not be read by this user");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    // A pipe has no length, so count as well.
    try (InputStream in = new FileInputStream(file)) {
      byte[] block = new byte[8192];
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        if (bytes.size() + count > MAX_BYTES || (bytes.size() == 0 && file.length() > MAX_BYTES)) {
          throw new IOException(path + " is larger than 64 MB");
        }
        bytes.write(block, 0, count);
      }
    }
    String text = decode(bytes.toByteArray());
    if (text.indexOf(0) >= 0) {
      throw new IOException(path + " is not a text file");
    }
    return text;
  }

  /** As {@link #read}, for bytes from elsewhere. */
  public static String decode(byte[] bytes) {
    return characters(bytes)
        .replace(String.valueOf(BYTE_ORDER_MARK), "")
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  private static String characters(byte[] bytes) {
    if (bytes.length >= 2) {
      if ((bytes[0] == (byte) 0xff && bytes[1] == (byte) 0xfe)
          || (bytes[0] != 0 && bytes[1] == 0)) {
        return new String(bytes, StandardCharsets.UTF_16LE);
      }
      if ((bytes[0] == (byte) 0xfe && bytes[1] == (byte) 0xff)
          || (bytes[0] == 0 && bytes[1] != 0)) {
        return new String(bytes, StandardCharsets.UTF_16BE);
      }
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUtf8) {
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
