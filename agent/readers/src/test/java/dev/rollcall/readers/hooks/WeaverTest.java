package dev.rollcall.readers.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.rollcall.boot.StrictFailure;
import java.io.ObjectStreamClass;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WeaverTest {
  private static final String TAKE = "take(String,long)";

  private final List<Object> seen = new ArrayList<>();

  static IntStream javaVersions() {
    return IntStream.rangeClosed(6, 25);
  }

  @AfterEach
  void removeEngine() throws ReflectiveOperationException {
    Woven.install(null);
  }

  @ParameterizedTest
  @MethodSource("javaVersions")
  void hooksSeeEachWayOutOfAMethod(int java) throws Exception {
    Shelf shelf =
        Woven.shelf(
            java,
            Hook.before(TAKE, 0, noting("before")),
            Hook.returned(TAKE, noting("returned")),
            Hook.after(TAKE, 0, noting("after")),
            Hook.threw(TAKE, (self, thrown, n) -> seen.addAll(List.of(self, thrown))));

    assertThat(shelf.take("emma", 2)).isEqualTo("mma");
    assertThat(shelf.take("emma", 0)).isNull();
    assertThat(shelf.take("emma", 9)).isEqualTo("caught");
    Throwable thrown = catchThrowable(() -> shelf.take(null, 1));

    assertThat(thrown).isInstanceOf(NullPointerException.class);
    assertThat(thrown.getStackTrace()[0].getMethodName()).isEqualTo("take");
    assertThat(seen.subList(0, 3))
        .containsExactly("before emma 2", "returned mma 2", "after emma 2");
    assertThat(seen.subList(3, 6))
        .containsExactly("before emma 0", "returned null 0", "after emma 0");
    assertThat(seen.subList(6, 9))
        .containsExactly("before emma 9", "returned caught 9", "after emma 9");
    assertThat(seen.subList(9, seen.size())).containsExactly("before null 1", shelf, thrown);
    assertThat(shelf.count()).as("runs of the method's finally").isEqualTo(4);
  }

  @ParameterizedTest
  @MethodSource("javaVersions")
  void replacingKeepsTheMembersAndTheSerialVersion(int java) throws Exception {
    Shelf shelf =
        Woven.shelf(
            java,
            Hook.replacing(TAKE, 0, (self, title, n) -> "dear " + title),
            Hook.replacingResult(TAKE, (self, result, n) -> new StringBuilder(result + "!")),
            Hook.threw("count()", noting("threw")));

    assertThat(shelf.take("emma", 1)).hasToString("dear emma!");
    Class<?> woven = shelf.getClass();
    assertThat(woven.getDeclaredMethods()).hasSameSizeAs(PlainShelf.class.getDeclaredMethods());
    assertThat(woven.getDeclaredFields()).hasSameSizeAs(PlainShelf.class.getDeclaredFields());
    assertThat(ObjectStreamClass.lookup(woven).getSerialVersionUID())
        .isEqualTo(ObjectStreamClass.lookup(PlainShelf.class).getSerialVersionUID());
  }

  @Test
  void aFailingHookChangesNeitherResultNorException() throws Exception {
    Hook.Observer failing =
        (self, outcome, n) -> {
          throw new IllegalStateException("a fault in the agent");
        };
    Shelf shelf = Woven.shelf(8, Hook.returned(TAKE, failing), Hook.threw(TAKE, failing));

    assertThat(shelf.take("emma", 1)).isEqualTo("emma");
    assertThatThrownBy(() -> shelf.take(null, 1)).isInstanceOf(NullPointerException.class);
  }

  @Test
  void aStrictFailureOnEntryCountsAsThrown() throws Exception {
    StrictFailure refusal = new StrictFailure("no");
    Hook.Observer refusing =
        (self, none, n) -> {
          throw refusal;
        };
    Shelf shelf =
        Woven.shelf(
            8,
            Hook.before("count()", Hook.NO_ARGUMENT, refusing),
            Hook.threw("count()", (self, thrown, n) -> seen.add(thrown)));

    assertThatThrownBy(shelf::count).isSameAs(refusal);
    assertThat(seen).containsExactly(refusal);
  }

  @Test
  void seeingAResultAllocatesNothing() throws Exception {
    int[] results = {0};
    Shelf shelf =
        Woven.shelf(
            8,
            Hook.returned(TAKE, (self, result, n) -> results[0]++),
            Hook.threw(TAKE, noting("")));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int calls = 100_000;
    shelf.take("emma", 1);

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int call = 0; call < calls; call++) {
      shelf.take("emma", 1);
    }
    long bytesPerCall = (threads.getCurrentThreadAllocatedBytes() - before) / calls;

    assertThat(results[0]).isEqualTo(calls + 1);
    assertThat(bytesPerCall).isZero();
  }

  @Test
  void aHookThatCannotBePlacedIsNamed() {
    assertThatThrownBy(
            () ->
                Woven.shelf(
                    8, Hook.returned("count()", noting("")), Hook.threw("<init>()", noting(""))))
        .isInstanceOf(NoSuchMethodException.class)
        .hasMessage("it lacks the expected <init>, count");
  }

  private Hook.Observer noting(String moment) {
    return (self, value, number) -> seen.add(moment + " " + value + " " + number);
  }
}
