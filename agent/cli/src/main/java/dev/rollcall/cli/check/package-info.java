/** The {@code check} command: runs the core on stored offsets, with no job. */
package dev.rollcall.cli.check;
