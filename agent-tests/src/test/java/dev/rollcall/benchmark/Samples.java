package dev.rollcall.benchmark;

import java.util.Collections;
import java.util.List;

/** Repeated measurements of one thing, in the order of their rounds. */
record Samples(List<Double> values) {
  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  Samples minus(double base) {
    return new Samples(values.stream().map(value -> value - base).toList());
  }

  Samples over(double base) {
    return new Samples(values.stream().map(value -> value / base).toList());
  }

  /** The median, and then the least and the greatest. */
  String show(int decimals, String unit) {
    String number = "%,." + decimals + "f";
    String median = Line.format(number + "%s", median(), unit);
    return values.size() == 1
        ? median
        : median
            + Line.format(
                " (" + number + " to " + number + ")",
                Collections.min(values),
                Collections.max(values));
  }
}
