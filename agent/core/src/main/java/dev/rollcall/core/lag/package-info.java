/** How far behind a reader is, and how long it has until retention passes it. */
package dev.rollcall.core.lag;
