/** A Kafka client's settings, and what they mean for its fetches. */
package dev.rollcall.model.client;
