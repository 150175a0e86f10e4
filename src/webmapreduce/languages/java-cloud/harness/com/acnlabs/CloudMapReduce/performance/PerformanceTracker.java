package com.acnlabs.CloudMapReduce.performance;

public interface PerformanceTracker {
    /** A moment to pass to stopTimer. It is not the time of day. */
    long getStartTime();

    void stopTimer(String name, long start);

    void incrementCounter(String name, int amount);
}
