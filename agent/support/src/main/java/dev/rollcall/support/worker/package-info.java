/** Keeps work that may hang off the job's threads. */
package dev.rollcall.support.worker;
