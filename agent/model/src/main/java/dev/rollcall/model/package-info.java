/** Plain values that every other package speaks in. */
package dev.rollcall.model;
