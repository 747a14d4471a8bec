/** What became of a partition's offsets, in this run and, by the ledger, in earlier ones. */
package dev.rollcall.core.history;
