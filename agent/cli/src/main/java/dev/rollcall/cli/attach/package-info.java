/** The {@code attach} command: loads the agent into a running JVM, and shows what it says. */
package dev.rollcall.cli.attach;
