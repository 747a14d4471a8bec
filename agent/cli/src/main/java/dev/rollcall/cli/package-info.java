/** The operator's command line. */
package dev.rollcall.cli;
