/** What the adapters share that only report, and the frameworks that they recognise. */
package dev.rollcall.readers.observed;
