/**
 * Every decision that can lose or repeat a record, as one state machine. It has no lock, thread,
 * clock or I/O: events and the time come in through {@link dev.rollcall.core.Core}, and requests
 * leave through {@link dev.rollcall.core.Effects}.
 */
package dev.rollcall.core;
