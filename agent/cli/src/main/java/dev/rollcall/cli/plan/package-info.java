/** Says what a change to the cluster would do to each recorded job, by running the core on it. */
package dev.rollcall.cli.plan;
