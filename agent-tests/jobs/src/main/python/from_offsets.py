"""A PySpark direct stream that starts from fromOffsets and prints each batch's offset ranges.

Arguments: partitions=orders:0,orders:1 batch=millis kafka.metadata.broker.list=host:port
"""

import sys
from typing import Dict

from pyspark import SparkContext
from pyspark.streaming import StreamingContext
from pyspark.streaming.kafka import KafkaRDD, KafkaUtils, TopicAndPartition

KAFKA = "kafka."


def process(batch: KafkaRDD) -> None:
    records = batch.collect()
    for key, value in records:
        print(f"Processed {key} ({len(value)} bytes)")
    for span in batch.offsetRanges():
        print(f"Next offset of {span.topic}/{span.partition} is {span.untilOffset}")
    print(f"Batch of {len(records)} records done", flush=True)


def main(arguments: Dict[str, str]) -> None:
    kafka = {name[len(KAFKA) :]: arguments[name] for name in arguments if name.startswith(KAFKA)}
    entries = [entry.split(":") for entry in arguments["partitions"].split(",")]
    topics = [topic for topic, _ in entries]
    offsets = {TopicAndPartition(topic, int(partition)): 0 for topic, partition in entries}

    context = StreamingContext(SparkContext(), int(arguments["batch"]) / 1000)
    KafkaUtils.createDirectStream(context, topics, kafka, fromOffsets=offsets).foreachRDD(process)
    context.start()
    context.awaitTermination()


if __name__ == "__main__":
    main(dict(argument.split("=", 1) for argument in sys.argv[1:]))
