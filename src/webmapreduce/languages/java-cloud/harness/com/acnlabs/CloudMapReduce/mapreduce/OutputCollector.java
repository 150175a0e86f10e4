package com.acnlabs.CloudMapReduce.mapreduce;

public interface OutputCollector {
    /** Declares no exception, so that a method may call it whatever it declares itself. */
    void collect(String key, String value);
}
