/** What the user asked for. Every JVM reads this at its start, so it has no lambda and no regex. */
package dev.rollcall.boot.settings;
