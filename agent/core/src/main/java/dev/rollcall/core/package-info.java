/**
 * Every decision that can lose or repeat a record, as one state machine. It has no lock, thread,
 * clock or I/O: events and the time go into {@link dev.rollcall.core.Core#step}, and an {@link
 * dev.rollcall.core.Output} comes back. The packages below hold its concerns.
 */
package dev.rollcall.core;
