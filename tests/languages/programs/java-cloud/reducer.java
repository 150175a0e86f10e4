class Commands implements Reducer<long[]> {
    int groups;
    boolean hooked;

    public long[] start(String key, OutputCollector output) {
        groups++;
        if (key.equals("raise")) throw new IllegalStateException("boom"); // RAISES
        return new long[1];
    }

    public void next(String key, String value, long[] total, OutputCollector output, PerformanceTracker perf) {
        if (key.startsWith("sum")) {
            total[0] += Long.parseLong(value);
        } else if (key.startsWith("one")) {
            if (total[0]++ == 0) output.collect(key, value);
        } else if (key.equals("size") || key.startsWith("none")) {
            total[0]++;
        } else if (key.equals("stray")) {
            output.collect("other", "v");
        } else if (key.equals("records")) {
            hooked = true;
            perf.incrementCounter("records seen", Integer.parseInt(value));
        } else {
            output.collect(key, value);
        }
    }

    public void complete(String key, long[] total, OutputCollector output) {
        if (key.startsWith("sum") || key.equals("size")) output.collect(key, "" + total[0]);
        if (key.startsWith("none")) output.collect(key, "called");
    }

    public void endTask(OutputCollector output, PerformanceTracker perf) {
        if (hooked) output.collect("groups", "" + groups);
    }
}
