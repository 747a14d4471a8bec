/** Variants of the samples that only scenarios need. Like them, they know nothing of Rollcall. */
package com.example.jobs;
