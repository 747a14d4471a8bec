/** Where bytes are kept by key: a folder, ZooKeeper, or a Hadoop file system. */
@NullMarked
package dev.rollcall.store.backend;

import org.jspecify.annotations.NullMarked;
