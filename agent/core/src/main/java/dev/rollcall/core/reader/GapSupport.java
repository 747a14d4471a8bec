package dev.rollcall.core.reader;

/** Whether a Spark direct stream accepts offsets that hold no record. */
public enum GapSupport {
  /** Its connector does not have the setting, whatever the job's configuration says. */
  ABSENT,
  OFF,
  ON;

  public static final String SETTING = "spark.streaming.kafka.allowNonConsecutiveOffsets";
}
