package com.acnlabs.CloudMapReduce.mapreduce;

import com.acnlabs.CloudMapReduce.performance.PerformanceTracker;

/** Is handed a key's values one at a time. T is the state that it keeps between them. */
public interface Reducer<T> extends TaskHooks {
    T start(String key, OutputCollector output) throws Exception;

    void next(String key, String value, T state, OutputCollector output, PerformanceTracker perf) throws Exception;

    void complete(String key, T state, OutputCollector output) throws Exception;

    /** Never called, because only one key's state exists at a time. */
    default long getSize(T state) throws Exception {
        return 0;
    }
}
