package dev.rollcall.core.step;

import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.lookup.LookupRequest;
import java.util.Map;
import java.util.Set;
import lombok.ToString;
import lombok.Value;

/** I/O that the core asks for. An answer comes as a later event. */
public interface Request {
  void sendTo(Handler handler);

  /** Does the I/O. A run without a job never gets the requests that have a default. */
  interface Handler {
    /** Answered by {@code Answered}, and then by {@code LimitsAnswered}. */
    void lookUp(LookupRequest request);

    /** Answered by {@code BoundsAnswered}. */
    default void refreshLogStarts(RefreshLogStarts request) {}

    /** Answered by {@code LargeRecordsFound}. */
    default void findLargeRecords(FindLargeRecords request) {}

    /** Answered by {@code LogsSampled}. */
    default void sampleLogs(SampleLogs request) {}

    /** Answered by {@code FoundByTime}. */
    default void findByTime(FindByTime request) {}

    /** Answered by {@code LedgerLoaded}. */
    void loadEntry(LoadEntry request);

    /** Answered by {@code LedgerWritten}. */
    default void saveEntry(SaveEntry request) {}

    default void releaseEntry(ReleaseEntry request) {}
  }

  /** A check. */
  @Value
  class LookUp implements Request {
    LookupRequest request;

    @Override
    public void sendTo(Handler handler) {
      handler.lookUp(request);
    }
  }

  /** The bounds alone, between two checks. */
  @Value
  class RefreshLogStarts implements Request {
    @ToString.Exclude Object connection;
    Set<Partition> partitions;

    @Override
    public void sendTo(Handler handler) {
      handler.refreshLogStarts(this);
    }
  }

  /** A look at these offsets, or a scan from there, for records above the fetch size. */
  @Value
  class FindLargeRecords implements Request {
    ReaderSpec reader;
    Map<Partition, Long> from;
    long fetchSize;
    boolean scans;

    @Override
    public void sendTo(Handler handler) {
      handler.findLargeRecords(this);
    }
  }

  /** A look for gaps in the offsets. */
  @Value
  class SampleLogs implements Request {
    ReaderSpec reader;
    String topic;
    Map<Partition, Long> from;

    @Override
    public void sendTo(Handler handler) {
      handler.sampleLogs(this);
    }
  }

  /** A search for where some partitions start, by their records' timestamps. */
  @Value
  class FindByTime implements Request {
    ReaderSpec reader;
    String topic;
    Set<Partition> partitions;

    /**
     * The job's offsets in other partitions. If there are any, the search is for the first record
     * that is later than the newest one before them.
     */
    Map<Partition, Long> passed;

    /**
     * Otherwise it is for the first record from this time on. With passed offsets, the job reads
     * from this time by itself, so a later one is answered with {@link Long#MAX_VALUE}.
     */
    long time;

    @Override
    public void sendTo(Handler handler) {
      handler.findByTime(this);
    }
  }

  /** A read of the job's ledger entry, and of the other jobs' for the topic. */
  @Value
  class LoadEntry implements Request {
    ReaderSpec reader;
    String place;
    String job;
    String topic;

    @Override
    public void sendTo(Handler handler) {
      handler.loadEntry(this);
    }
  }

  /** A write of that entry. */
  @Value
  class SaveEntry implements Request {
    ReaderSpec reader;
    String topic;
    LedgerEntry entry;

    public boolean accountOnly() {
      return entry.isAccountOnly();
    }

    @Override
    public void sendTo(Handler handler) {
      handler.saveEntry(this);
    }
  }

  /** The reader is done with that entry. */
  @Value
  class ReleaseEntry implements Request {
    ReaderSpec reader;
    String topic;

    @Override
    public void sendTo(Handler handler) {
      handler.releaseEntry(this);
    }
  }
}
