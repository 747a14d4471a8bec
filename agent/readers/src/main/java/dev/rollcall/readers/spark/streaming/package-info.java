/** The adapters for Spark Streaming's Kafka streams. */
package dev.rollcall.readers.spark.streaming;
