/**
 * All that runs inside a job: a package for each kind of reader, and the runtime that they share.
 */
package dev.rollcall.readers;
