package dev.rollcall.boot;

/** Fails a job's start, on purpose, under {@code rollcall.mode=strict}. */
public final class StrictFailure extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Takes the finding that stops the job. */
  public StrictFailure(String finding) {
    super("rollcall.mode=strict stops this job: " + finding);
  }
}
