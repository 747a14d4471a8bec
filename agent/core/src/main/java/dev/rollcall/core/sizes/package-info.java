/** Whether a reader's fetch size can take the largest record. */
package dev.rollcall.core.sizes;
