package dev.rollcall.readers.weaving;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollcall.boot.StrictFailure;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** It is public, since its advice runs in a class of another loader. */
public class WeaverTest {
  public static final List<Object> SEEN = new ArrayList<>();

  static IntStream javaVersions() {
    return IntStream.rangeClosed(6, 25);
  }

  @BeforeEach
  void installAgent() throws ReflectiveOperationException {
    SEEN.clear();
    Woven.noteCallsIn(SEEN);
  }

  @AfterEach
  void removeAgent() throws ReflectiveOperationException {
    Woven.noteCallsIn(null);
  }

  @ParameterizedTest
  @MethodSource("javaVersions")
  void adviceSeesEachWayOutOfAMethod(int java) throws Exception {
    Shelf shelf = Woven.shelf(java, Hook.on("take", any(), Watch.class));

    assertThat(shelf.take("emma", 2)).isEqualTo("mma");
    assertThat(shelf.take("emma", 0)).isNull();
    assertThat(shelf.take("emma", 9)).isEqualTo("caught");
    Throwable thrown = catchThrowable(() -> shelf.take(null, 1));

    assertThat(thrown).isInstanceOf(NullPointerException.class);
    assertThat(thrown.getStackTrace()[0].getMethodName()).isEqualTo("take");
    assertThat(SEEN).containsExactly("mma", null, "caught", thrown);
    assertThat(shelf.count()).as("runs of the method's finally").isEqualTo(4);
  }

  @ParameterizedTest
  @MethodSource("javaVersions")
  void replacingKeepsTheMembersAndTheSerialVersion(int java) throws Exception {
    Shelf shelf = Woven.shelf(java, Hook.on("take", any(), Replace.class));

    assertThat(shelf.take("emma", 1)).isEqualTo("dear emma!");
    Class<?> woven = shelf.getClass();
    assertThat(woven.getDeclaredMethods()).hasSameSizeAs(PlainShelf.class.getDeclaredMethods());
    assertThat(woven.getDeclaredFields()).hasSameSizeAs(PlainShelf.class.getDeclaredFields());
    assertThat(ObjectStreamClass.lookup(woven).getSerialVersionUID())
        .isEqualTo(ObjectStreamClass.lookup(PlainShelf.class).getSerialVersionUID());
  }

  @Test
  void adviceThatFailsIsReportedAndChangesNeitherResultNorException() throws Exception {
    Shelf shelf = Woven.shelf(8, Hook.on("take", any(), GiveWrongTypes.class));

    assertThat(shelf.take("emma", 1)).isEqualTo("emma");
    assertThatThrownBy(() -> shelf.take(null, 1)).isInstanceOf(NullPointerException.class);
    assertThat(SEEN)
        .hasSize(4)
        .allSatisfy(
            call ->
                assertThat(call)
                    .asString()
                    .contains("failedIn", "PlainShelf.take", "ClassCastException"));
  }

  @Test
  void aStrictFailureReachesTheJob() throws Exception {
    Shelf shelf = Woven.shelf(8, Hook.on("count", any(), Refuse.class));

    assertThatThrownBy(shelf::count).isInstanceOf(StrictFailure.class);
    assertThat(SEEN).isEmpty();
  }

  @Test
  void onlyARequiredHookWithoutAPlaceIsNamed() {
    assertThatThrownBy(
            () ->
                Woven.shelf(
                    8,
                    Hook.on("take", any(), Watch.class),
                    Hook.on("count", takesArguments(1), Refuse.class),
                    Hook.on("<init>", takesArguments(1), Refuse.class),
                    Hook.on("lend", any(), Refuse.class).ifPresent()))
        .isInstanceOf(NoSuchMethodException.class)
        .hasMessage("it lacks the expected <init>, count");
  }

  static final class Watch {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Return Object result, @Advice.Thrown Throwable thrown) {
      SEEN.add(thrown == null ? result : thrown);
    }
  }

  static final class Replace {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object title) {
      title = "dear ".concat(title.toString());
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false, typing = DYNAMIC) Object result) {
      result = result.toString().concat("!");
    }
  }

  static final class GiveWrongTypes {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object title) {
      title = SEEN;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false, typing = DYNAMIC) Object result) {
      result = SEEN;
    }
  }

  static final class Refuse {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      throw new StrictFailure("no");
    }
  }
}
