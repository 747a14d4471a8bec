package dev.rollcall;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.rollcall.findings.Board;
import dev.rollcall.findings.FindingSink;
import dev.rollcall.rules.ReaderType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Date;
import java.util.Random;
import java.util.Timer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of packages in {@code docs/how-it-works.md}, enforced. */
class PackageRulesTest {
  private static final String[] PURE = {
    "dev.rollcall.core", "dev.rollcall.rules", "dev.rollcall.model"
  };
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.rollcall");

  @ParameterizedTest
  @CsvSource({
    "settings, ''",
    "model, ''",
    "boot, settings",
    "reflect, model",
    "recorded, com.fasterxml.jackson",
    "findings, model reflect recorded",
    "rules, model settings findings recorded",
    "ledger, model settings findings worker zookeeper org.apache.curator org.apache.zookeeper",
    "cluster, model settings findings reflect files worker zookeeper org.apache.zookeeper org.apache.kafka com.fasterxml.jackson",
    "core, model settings findings rules recorded",
    "runtime, boot model settings findings rules core cluster ledger worker recorded",
    "spark, model settings findings rules cluster reflect core runtime",
    "account, model recorded",
    "report, account model findings rules recorded sinks com.fasterxml.jackson",
    "plan, report model settings findings rules recorded sinks core",
    "audit, account report model findings recorded com.fasterxml.jackson",
    "consumer, observed model settings findings rules cluster reflect core runtime",
    "observed, model settings findings rules cluster reflect core runtime",
    "hooks, observed boot settings findings sinks ledger core runtime spark consumer org.objectweb.asm"
  })
  void aPackageUsesOnlyWhatItMay(String name, String mayUse) {
    String[] allowed =
        Stream.of((name + " " + mayUse + " java. javax. org.jspecify").split(" +"))
            .map(
                other ->
                    other.contains(".") ? other.replaceAll("\\.$", "") : "dev.rollcall." + other)
            .map(other -> other + "..")
            .toArray(String[]::new);

    classes()
        .that()
        .resideInAPackage("dev.rollcall." + name)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(AGENT);
  }

  @Test
  void theCoreHasNoLockThreadClockOrInputAndOutput() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.nio..",
            "java.net..",
            "java.time..",
            "java.lang.reflect..",
            "java.lang.ref..",
            "java.util.concurrent..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class,
            ThreadLocal.class,
            System.class,
            Runtime.class,
            Date.class,
            Timer.class,
            Random.class,
            Board.class,
            FindingSink.class)
        .check(AGENT);
    noMethods()
        .that()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(PURE)
        .should()
        .haveModifier(JavaModifier.SYNCHRONIZED)
        .check(AGENT);
  }

  /** ArchUnit does not see a synchronized block. */
  @Test
  void theCoreEntersNoMonitor() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/rollcall/core"))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(file).content().doesNotContain("synchronized", "volatile"));
    }
  }

  @Test
  void theCoreNeverAsksForAReadersKind() {
    noClasses()
        .that()
        .resideInAPackage("dev.rollcall.core")
        .should()
        .accessFieldWhere(
            JavaAccess.Predicates.target(
                HasOwner.Predicates.With.owner(
                    JavaClass.Predicates.equivalentTo(ReaderType.class))))
        .check(AGENT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.rollcall.(*)..").should().beFreeOfCycles().check(AGENT);
  }
}
