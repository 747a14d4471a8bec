/**
 * Which partitions a reader should have. {@link dev.rollcall.core.partitions.PartitionRules#judge}
 * says when one is added.
 */
package dev.rollcall.core.partitions;
