/** Jobs in which a library drives the consumer. */
package com.example.jobs.libraries;
