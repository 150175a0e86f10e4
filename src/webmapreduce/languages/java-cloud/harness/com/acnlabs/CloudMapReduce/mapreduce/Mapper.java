package com.acnlabs.CloudMapReduce.mapreduce;

import com.acnlabs.CloudMapReduce.performance.PerformanceTracker;

public interface Mapper extends TaskHooks {
    void map(String key, String value, OutputCollector output, PerformanceTracker perf) throws Exception;
}
