package com.acnlabs.CloudMapReduce.mapreduce;

import com.acnlabs.CloudMapReduce.performance.PerformanceTracker;

/** Called before a task's first record, and after its last. */
public interface TaskHooks {
    default void beginTask(OutputCollector output, PerformanceTracker perf) throws Exception {}

    default void endTask(OutputCollector output, PerformanceTracker perf) throws Exception {}
}
