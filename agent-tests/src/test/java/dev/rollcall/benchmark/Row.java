package dev.rollcall.benchmark;

import java.util.List;

/** One group of measurements, which can be asked for by name. */
interface Row {
  List<Line> measure(Lab lab) throws Exception;
}
