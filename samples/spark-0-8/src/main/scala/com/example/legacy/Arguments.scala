package com.example.legacy

import org.apache.spark.SparkConf
import org.apache.spark.streaming.{Milliseconds, StreamingContext}

/** The command line: `name=value` pairs. Names that start with `kafka.` are Kafka settings. */
class Arguments(args: Array[String]) {
  private val values = args.map(_.split("=", 2)).map(pair => pair(0) -> pair(1)).toMap

  def apply(name: String): String = values(name)

  def topics: Seq[String] = values("topics").split(",").toSeq

  def kafka: Map[String, String] =
    for ((name, value) <- values if name.startsWith("kafka.")) yield name.stripPrefix("kafka.") -> value

  /** Recovers the job from `checkpoint` if it can, or else sets it up, and runs it for good. */
  def run(setUp: StreamingContext => Unit): Unit = {
    val checkpoint = values.get("checkpoint")
    def create() = {
      val context = new StreamingContext(new SparkConf, Milliseconds(values.getOrElse("batch", "1000").toLong))
      checkpoint.foreach(context.checkpoint)
      setUp(context)
      context
    }
    val context = checkpoint.map(StreamingContext.getOrCreate(_, create _)).getOrElse(create())
    context.start()
    context.awaitTermination()
  }
}
