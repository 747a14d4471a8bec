/** The adapters for Kafka's Scala consumers, which are only reported on. */
package dev.rollcall.readers.scalaconsumer;
