/** Jobs that read given ranges of offsets with {@code KafkaUtils.createRDD}, and end. */
package com.example.jobs.scheduled;
