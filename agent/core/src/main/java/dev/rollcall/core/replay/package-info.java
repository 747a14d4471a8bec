/** Brings earlier offsets back through the job's own code, by detours. */
package dev.rollcall.core.replay;
