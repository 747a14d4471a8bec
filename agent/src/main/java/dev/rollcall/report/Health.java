package dev.rollcall.report;

/** How a job or stream stands, the worst first. */
public enum Health {
  ERROR("ERROR"),
  UNCHECKED("NOT CHECKED"),
  WARN("WARN"),
  OK("OK");

  private final String label;

  Health(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
