/** Reads a job's stored offsets in the forms that jobs keep, and writes those forms again. */
package dev.rollcall.cli.offsets;
