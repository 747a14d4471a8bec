/** Reflection on the job's objects, whose classes differ from version to version. */
package dev.rollcall.support.reflect;
