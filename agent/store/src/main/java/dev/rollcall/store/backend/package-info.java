/** Where bytes are kept by key: a folder, ZooKeeper, or a Hadoop file system. */
package dev.rollcall.store.backend;
