/** The adapter for Flink's Kafka sources, which are only reported on. */
package dev.rollcall.readers.flink;
