/** What Spark's adapters share. They are the only code that reads or changes Spark's objects. */
package dev.rollcall.readers.spark;
