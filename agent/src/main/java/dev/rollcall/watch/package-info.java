/**
 * Checks each stream on a background thread, and hands its adapter a {@link
 * dev.rollcall.watch.Plan} to apply on the job's own. Nothing here touches the job's objects.
 */
package dev.rollcall.watch;
