/** Joins what the streams of a job have recorded, across its runs, into one account. */
package dev.rollcall.model.account;
