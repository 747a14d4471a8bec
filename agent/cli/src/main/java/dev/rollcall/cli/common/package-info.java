/** What several commands share. */
package dev.rollcall.cli.common;
