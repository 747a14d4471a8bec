/** What {@code audit} concludes from the recorded accounts, and how it prints that. */
package dev.rollcall.cli.audit;
