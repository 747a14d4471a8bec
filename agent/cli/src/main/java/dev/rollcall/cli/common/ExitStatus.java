package dev.rollcall.cli.common;

/** What every command exits with. */
public final class ExitStatus {
  public static final int FINE = 0;
  public static final int ERROR_FOUND = 1;

  /** Also for bad usage. */
  public static final int COULD_NOT_CHECK = 2;

  private ExitStatus() {}

  /** A known error outranks a check that failed. */
  public static int of(boolean errorFound, boolean couldNotCheck) {
    if (errorFound) {
      return ERROR_FOUND;
    }
    return couldNotCheck ? COULD_NOT_CHECK : FINE;
  }
}
