/** What the agent remembers between a job's runs. {@code docs/ledger.md} has the format. */
package dev.rollcall.store.ledger;
