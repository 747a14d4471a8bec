/** The {@code report} command: draws what jobs have recorded as a page. */
package dev.rollcall.cli.report;
