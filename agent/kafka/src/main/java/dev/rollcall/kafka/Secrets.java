package dev.rollcall.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;

/** The secrets of a login, to tell whether somebody else's text repeats a part of one. */
final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(pass|pwd|secret|token|credential|key$|user\\.info).*");
  private static final Pattern PUBLIC_NAME = Pattern.compile("(?i).*\\.(class|location|ms|url)");
  private static final Pattern PUBLIC_OPTION =
      Pattern.compile("(?i)username|principal|keyTab|ticketCache|serviceName|clientId|scope");
  private static final Pattern JAAS_START =
      Pattern.compile("(?i)\\s*(\\w+\\.)+[\\w$]+\\s+(required|requisite|sufficient|optional)\\b");

  /** One that surely means what it seems to. After a stray quote, a name may be half a password. */
  private static final Pattern JAAS_OPTION =
      Pattern.compile("\\s+(\\w+)\\s*=\\s*(\"[^\"\\\\]*\"|'[^'\\\\]*'|\\w+)(?=[\\s;])");

  private static final Pattern IN_URL = Pattern.compile("(?<=://)[^/]*(?=@)|(?<=\\?).*");

  /** Shorter runs of letters are shared by any two texts, the more so the longer they are. */
  private static final int PART = 4;

  private static final int PART_OF_A_KEY = 8;
  private static final int LONGEST_PASSWORD = 64;

  private final List<String> all = new ArrayList<>();

  Secrets(ClientSettings settings) {
    Map<String, Object> given = settings.forJavaClient();
    given.forEach((name, value) -> noteSetting(name, value.toString()));
    if (String.valueOf(given.get("security.protocol")).toUpperCase(Locale.ROOT).contains("SASL")
        && !given.containsKey("sasl.jaas.config")) {
      Quietly.run(this::noteJaasFile);
    }
  }

  /** False if one is a variable, which only the client resolves. */
  boolean areKnown() {
    return all.stream().noneMatch(secret -> secret.contains("${"));
  }

  boolean showIn(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return all.stream().anyMatch(secret -> showsIn(lower, secret));
  }

  /** Whether this word is itself a piece of one. */
  boolean contain(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return all.stream().anyMatch(secret -> secret.contains(lower));
  }

  private static boolean showsIn(String text, String secret) {
    if (secret.length() < PART) {
      return Pattern.compile("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)").matcher(text).find();
    }
    int length = secret.length() > LONGEST_PASSWORD ? PART_OF_A_KEY : PART;
    for (int from = 0; from + length <= secret.length(); from++) {
      if (text.contains(secret.substring(from, from + length))) {
        return true;
      }
    }
    return false;
  }

  private void noteSetting(String name, String value) {
    if (name.endsWith("jaas.config")) {
      noteJaasLine(value);
    } else if (SECRET_NAME.matcher(name).matches() && !PUBLIC_NAME.matcher(name).matches()) {
      note(value);
    } else if (name.endsWith(".url")) {
      for (Matcher login = IN_URL.matcher(value); login.find(); ) {
        note(login.group());
      }
    }
  }

  private void noteJaasLine(String line) {
    Matcher start = JAAS_START.matcher(line);
    int read = start.lookingAt() ? start.end() : 0;
    Matcher option = JAAS_OPTION.matcher(line);
    while (option.region(read, line.length()).lookingAt()) {
      noteOption(option.group(1), option.group(2).replaceAll("^[\"']|[\"']$", ""));
      read = option.end();
    }
    String rest = line.substring(read).trim();
    note(rest.equals(";") ? "" : rest);
  }

  private void noteJaasFile() {
    AppConfigurationEntry[] modules =
        Configuration.getConfiguration().getAppConfigurationEntry("KafkaClient");
    for (int i = 0; modules != null && i < modules.length; i++) {
      modules[i].getOptions().forEach((name, value) -> noteOption(name, String.valueOf(value)));
    }
  }

  /** A plug-in may call its secret anything. */
  private void noteOption(String name, String value) {
    boolean isPublic = PUBLIC_OPTION.matcher(name).matches() || value.matches("(?i)true|false");
    note(isPublic ? "" : value);
  }

  private void note(String secret) {
    if (!secret.isEmpty()) {
      all.add(secret.toLowerCase(Locale.ROOT));
    }
  }
}
