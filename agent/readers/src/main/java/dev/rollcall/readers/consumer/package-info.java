/**
 * The adapter for a job's own {@code KafkaConsumer}. It touches a consumer only inside a call that
 * the job makes on it, and so only on the thread that owns it.
 */
package dev.rollcall.readers.consumer;
