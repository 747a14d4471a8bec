package com.example.jobs.login;

import java.util.HashMap;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A plain login whose password is written backwards, in the option {@code backwards}. */
public final class BackwardsLoginModule extends PlainLoginModule {
  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {
    Map<String, Object> plain = new HashMap<>(options);
    plain.put(
        "password",
        new StringBuilder(String.valueOf(options.get("backwards"))).reverse().toString());
    super.initialize(subject, handler, shared, plain);
  }
}
