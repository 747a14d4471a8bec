/** What is asked of a cluster, and what it answers. */
package dev.rollcall.model.lookup;
