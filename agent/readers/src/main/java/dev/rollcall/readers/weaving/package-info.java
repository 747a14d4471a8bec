/** Writes advice into a class, with Byte Buddy. */
package dev.rollcall.readers.weaving;
