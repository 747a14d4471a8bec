/** Hands findings to the job's log, JMX and the stores, off the core's thread. */
package dev.rollcall.readers.sinks;
