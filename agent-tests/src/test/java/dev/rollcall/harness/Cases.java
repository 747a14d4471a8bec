package dev.rollcall.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** A parameterized scenario whose cases are split over the tiers. Commas part the arguments. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ParameterizedTest
@ArgumentsSource(Cases.OfThisTier.class)
public @interface Cases {
  String[] always();

  /** The cases that only the full tier adds. */
  String[] full();

  /**
   * Leaves cases out and does not skip them, so that a skip still means that something is wrong.
   */
  final class OfThisTier extends AnnotationBasedArgumentsProvider<Cases> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, Cases cases) {
      return Stream.concat(
              Stream.of(cases.always()), Tier.isFull() ? Stream.of(cases.full()) : Stream.empty())
          .map(row -> Arguments.of((Object[]) row.split(", *")));
    }
  }
}
