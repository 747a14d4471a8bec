/** Runs the core with no job, for {@code check} and {@code plan}. */
package dev.rollcall.core.offline;
