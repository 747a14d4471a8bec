package com.example.legacy

import kafka.serializer.StringDecoder
import org.apache.spark.rdd.RDD
import org.apache.spark.storage.StorageLevel
import org.apache.spark.streaming.kafka.KafkaUtils

/**
 * A receiver on Kafka's high-level consumer.
 *
 * Arguments: `topics=a,b kafka.zookeeper.connect=host:port kafka.group.id=name`, and optionally
 * `batch=millis`, `checkpoint=folder` and more `kafka.` settings. With no more settings, it uses the
 * form of `createStream` that takes none.
 */
object ReceiverJob {
  def main(args: Array[String]): Unit = {
    val arguments = new Arguments(args)
    arguments.run { context =>
      val kafka = arguments.kafka
      val threads = arguments.topics.map(_ -> 1).toMap
      val storage = StorageLevel.MEMORY_AND_DISK_SER

      val stream =
        if (kafka.keySet == Set("zookeeper.connect", "group.id")) {
          KafkaUtils.createStream(context, kafka("zookeeper.connect"), kafka("group.id"), threads, storage)
        } else {
          KafkaUtils.createStream[String, String, StringDecoder, StringDecoder](context, kafka, threads, storage)
        }
      stream.foreachRDD(process _)
    }
  }

  private def process(batch: RDD[(String, String)]): Unit = {
    val records = batch.map { case (key, value) => (key, value.length) }.collect()
    records.foreach { case (key, size) => println(s"Processed $key ($size bytes)") }
    println(s"Batch of ${records.length} records done")
  }
}
