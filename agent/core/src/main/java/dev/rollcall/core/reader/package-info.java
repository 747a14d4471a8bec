/** What a reader is and can do, as its adapter describes it to the core. */
package dev.rollcall.core.reader;
