package com.example.legacy

import kafka.common.TopicAndPartition
import kafka.utils.{ZKStringSerializer, ZkUtils}
import org.I0Itec.zkclient.ZkClient
import org.apache.spark.streaming.kafka.OffsetRange

/** Offsets in ZooKeeper, one node per partition: `root/topic/partition`. */
class ZooKeeperOffsets(val hosts: String, root: String) extends Serializable {
  @transient private lazy val client = new ZkClient(hosts, 30000, 30000, ZKStringSerializer)

  def load(topics: Seq[String]): Map[TopicAndPartition, Long] = {
    val offsets = for {
      topic <- topics
      partition <- ZkUtils.getChildrenParentMayNotExist(client, s"$root/$topic")
    } yield TopicAndPartition(topic, partition.toInt) -> client.readData[String](s"$root/$topic/$partition").toLong
    offsets.toMap
  }

  def save(ranges: Seq[OffsetRange]): Unit =
    for (range <- ranges) {
      ZkUtils.updatePersistentPath(client, s"$root/${range.topic}/${range.partition}", range.untilOffset.toString)
    }
}
