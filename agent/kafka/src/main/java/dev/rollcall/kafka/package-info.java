/** Read-only questions to a Kafka cluster. */
package dev.rollcall.kafka;
