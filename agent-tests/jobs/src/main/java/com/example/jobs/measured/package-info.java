/** The jobs that the benchmark runs. Each prints its own figures. */
package com.example.jobs.measured;
