/**
 * What an agent records of a stream, for {@code report}, {@code plan} and {@code audit}. The public
 * fields are the JSON of a {@code state} event, so a name that was released never changes.
 */
package dev.rollcall.model.snapshot;
