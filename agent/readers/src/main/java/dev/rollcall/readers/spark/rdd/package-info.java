/** The adapter for {@code KafkaUtils.createRDD}. */
package dev.rollcall.readers.spark.rdd;
