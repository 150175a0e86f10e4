package wmr;

import com.acnlabs.CloudMapReduce.mapreduce.Mapper;
import com.acnlabs.CloudMapReduce.mapreduce.OutputCollector;
import com.acnlabs.CloudMapReduce.mapreduce.Reducer;
import com.acnlabs.CloudMapReduce.mapreduce.TaskHooks;
import com.acnlabs.CloudMapReduce.performance.PerformanceTracker;

/** Calls a mapper or reducer in Cloud MapReduce's way, and is the collector and the tracker that it is given. */
record CloudProgram(TaskHooks instance) implements Program, OutputCollector, PerformanceTracker {
    @Override
    public void beginTask() throws Exception {
        instance.beginTask(this, this);
    }

    @Override
    public void map(String line) throws Exception {
        ((Mapper) instance).map(Harness.source, line, this, this);
    }

    @Override
    public void reduce(String key, WmrIterator values) throws Exception {
        push((Reducer<?>) instance, key, values);
    }

    private <T> void push(Reducer<T> reducer, String key, WmrIterator values) throws Exception {
        T state = reducer.start(key, this);
        for (String value : values) {
            reducer.next(key, value, state, this, this);
        }
        reducer.complete(key, state, this);
    }

    @Override
    public void endTask() throws Exception {
        instance.endTask(this, this);
    }

    @Override
    public void collect(String key, String value) {
        Wmr.emit(key, value);
    }

    @Override
    public long getStartTime() {
        return System.nanoTime();
    }

    @Override
    public void stopTimer(String name, long start) {
        Harness.MEASURES.time(name, System.nanoTime() - start);
    }

    @Override
    public void incrementCounter(String name, int amount) {
        Wmr.count(name, amount);
    }
}
