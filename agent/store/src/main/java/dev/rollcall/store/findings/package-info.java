/** Where findings go besides the log: the findings file, JMX and the attach command. */
package dev.rollcall.store.findings;
