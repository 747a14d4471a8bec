/** What the agent remembers between a job's runs. {@code docs/formats.md} has the format. */
package dev.rollcall.store.ledger;
