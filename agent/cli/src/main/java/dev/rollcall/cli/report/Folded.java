package dev.rollcall.cli.report;

import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One item of a list on the page, of which all but the first few are folded away. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class Folded {
  final Object item;

  /** The fold's label, on the first item inside it. */
  final @Nullable String opensFold;

  final boolean closesFold;

  static <T> Iterable<Folded> after(
      int unfolded, String noun, Collection<T> items, Function<T, Object> view) {
    List<T> all = new ArrayList<>(items);
    String label = Words.count(all.size() - unfolded, "more " + noun);
    return () ->
        IntStream.range(0, all.size())
            .mapToObj(
                index ->
                    new Folded(
                        view.apply(all.get(index)),
                        index == unfolded ? label : null,
                        index >= unfolded && index == all.size() - 1))
            .iterator();
  }
}
