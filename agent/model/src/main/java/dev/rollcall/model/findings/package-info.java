/** What the agent has to say, and where it goes. */
package dev.rollcall.model.findings;
