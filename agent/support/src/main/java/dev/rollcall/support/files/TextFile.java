package dev.rollcall.support.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Reads a user's text: UTF-8, or what its byte order mark says. A failure's message is a clause.
 */
public final class TextFile {
  public static final int MAX_BYTES = 64 << 20;

  private TextFile() {}

  public static Reader reader(InputStream bytes) throws IOException {
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(
        text, text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : UTF_8);
  }

  /** With plain line feeds, and without the marks of files that were joined or converted. */
  public static String decode(byte[] bytes) throws IOException {
    return IOUtils.toString(reader(new ByteArrayInputStream(bytes)))
        .replace("\ufeff", "")
        .replaceAll("\r\n?", "\n");
  }

  /** As {@link #decode}. A failure names the file. */
  public static String read(String path) throws IOException {
    File file = new File(path);
    if (!file.exists() || file.isDirectory()) {
      throw new IOException(
          path + (file.exists() ? " is a folder, not a file" : " does not exist"));
    }
    if (!file.canRead()) {
      throw new IOException(path + " may not be read by this user");
    }
    requireSmall(path, file.length());
    try (InputStream in = new FileInputStream(file)) {
      // A pipe has no length.
      byte[] bytes =
          IOUtils.toByteArray(
              BoundedInputStream.builder().setInputStream(in).setMaxCount(MAX_BYTES + 1L).get());
      requireSmall(path, bytes.length);
      String text = decode(bytes);
      if (text.indexOf(0) >= 0) {
        throw new IOException(path + " is not a text file, or is UTF-16 without a byte order mark");
      }
      return text;
    }
  }

  private static void requireSmall(String path, long bytes) throws IOException {
    if (bytes > MAX_BYTES) {
      throw new IOException(path + " is larger than 64 MB");
    }
  }
}
