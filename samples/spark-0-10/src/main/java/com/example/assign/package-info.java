/** A Spark job that assigns its own partitions and keeps its offsets in SQL. */
package com.example.assign;
