package com.example.legacy

import kafka.message.MessageAndMetadata
import kafka.serializer.{DefaultDecoder, StringDecoder}
import org.apache.spark.rdd.RDD
import org.apache.spark.streaming.kafka.{HasOffsetRanges, KafkaUtils}

/**
 * A direct stream that resumes from the offsets it saved in ZooKeeper.
 *
 * Arguments: `topics=a,b offsets=host:port/path kafka.metadata.broker.list=host:port`, and
 * optionally `batch=millis`, `checkpoint=folder` and more `kafka.` settings.
 */
object ZooKeeperOffsetsJob {
  def main(args: Array[String]): Unit = {
    val arguments = new Arguments(args)
    arguments.run { context =>
      val (hosts, root) = arguments("offsets").span(_ != '/')
      val store = new ZooKeeperOffsets(hosts, root)
      val offsets = store.load(arguments.topics)
      val kafka = Map("auto.offset.reset" -> "smallest") ++ arguments.kafka

      val stream =
        if (offsets.isEmpty) {
          KafkaUtils.createDirectStream[String, Array[Byte], StringDecoder, DefaultDecoder](
            context, kafka, arguments.topics.toSet)
        } else {
          KafkaUtils.createDirectStream[String, Array[Byte], StringDecoder, DefaultDecoder, (String, Array[Byte])](
            context, kafka, offsets, keyAndValue)
        }
      stream.foreachRDD(process(store) _)
    }
  }

  private val keyAndValue = (record: MessageAndMetadata[String, Array[Byte]]) => (record.key, record.message)

  private def process(store: ZooKeeperOffsets)(batch: RDD[(String, Array[Byte])]): Unit = {
    val records = batch.map { case (key, value) => (key, value.length) }.collect()
    for ((key, size) <- records) println(s"Processed $key ($size bytes)")
    store.save(batch.asInstanceOf[HasOffsetRanges].offsetRanges)
    println(s"Batch of ${records.length} records done")
  }
}
