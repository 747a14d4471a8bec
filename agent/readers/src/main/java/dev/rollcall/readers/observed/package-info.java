/** Adapters for readers that are only reported on: Flink, the Scala consumers, frameworks. */
package dev.rollcall.readers.observed;
