/** Read-only look-ups in a Kafka cluster. */
package dev.rollcall.kafka;
