/** Adapters for Spark's streams: the only code that reads or changes Spark's objects. */
package dev.rollcall.readers.spark;
