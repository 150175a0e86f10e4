// For each distinct key: start, then next
// for each of its values, then complete.
public class Sum implements Reducer<long[]> {
  public long[] start(String key,
      OutputCollector output) {
    return new long[1];
  }

  public void next(String key, String value,
      long[] total, OutputCollector output,
      PerformanceTracker perf) {
    total[0] += Long.parseLong(value);
  }

  public void complete(String key, long[] total,
      OutputCollector output) {
    output.collect(key, "" + total[0]);
  }
}
