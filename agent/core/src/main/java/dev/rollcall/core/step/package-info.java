/** The views that a concern of the core reads, and the values that it returns. */
package dev.rollcall.core.step;
