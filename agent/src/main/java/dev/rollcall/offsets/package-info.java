/**
 * Reads a job's stored offsets in the forms in which jobs keep them, and writes those forms again.
 */
package dev.rollcall.offsets;
