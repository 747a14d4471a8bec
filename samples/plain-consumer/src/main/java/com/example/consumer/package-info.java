/** A Kafka consumer with a fixed list of partitions. */
package com.example.consumer;
