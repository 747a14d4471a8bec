/** Reads findings files, works out what still holds, and draws it as a page. */
package dev.rollcall.cli.report;
