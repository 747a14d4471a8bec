/** Pure decisions on plain values, shared by the agent and the command line. */
package dev.rollcall.core.rules;
