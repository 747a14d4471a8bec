/** The one way in which Rollcall talks to ZooKeeper. */
package dev.rollcall.support.zookeeper;
