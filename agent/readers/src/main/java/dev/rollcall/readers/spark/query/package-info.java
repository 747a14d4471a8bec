/** The adapter for Structured Streaming. */
package dev.rollcall.readers.spark.query;
