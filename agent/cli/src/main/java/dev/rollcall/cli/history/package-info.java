/** Reads recorded findings, and works out how each job and stream stands. */
package dev.rollcall.cli.history;
