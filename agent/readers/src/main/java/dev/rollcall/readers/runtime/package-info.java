/**
 * Runs the core on one thread and its I/O on workers, and hands plans to the adapters. Nothing here
 * decides, and nothing touches the job's objects.
 */
package dev.rollcall.readers.runtime;
