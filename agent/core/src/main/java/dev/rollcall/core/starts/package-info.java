/** Where a partition starts that the reader already has. */
package dev.rollcall.core.starts;
