/** Reads text files as people save them. */
package dev.rollcall.support.files;
