/**
 * The entry points, and all that a JVM without Kafka ever loads. It uses the JDK and the settings
 * alone, and no lambda: the first one costs a JVM tens of milliseconds.
 */
package dev.rollcall.boot;
