/** Jobs for the local mini cluster of Flink. */
package com.example.jobs.flink;
