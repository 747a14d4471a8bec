/** A user's package whose name resembles Kafka Connect's. */
package com.example.kafka.connect;
