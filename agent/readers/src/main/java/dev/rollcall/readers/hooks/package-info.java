/** Where the agent is called from: one class per intercepted type, and the weaver. */
package dev.rollcall.readers.hooks;
