/** Jobs that lose records, and get them back by a replay. */
package com.example.jobs.replay;
