/** Writes and reads recorded findings: the findings file and the fleet's nodes. */
package dev.rollcall.store.findings;
