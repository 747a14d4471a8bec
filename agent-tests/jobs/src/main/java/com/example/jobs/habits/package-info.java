/** Plain consumers that work by themselves, and that a careless repair would harm. */
package com.example.jobs.habits;
