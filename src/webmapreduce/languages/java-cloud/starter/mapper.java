// Called once for each line of the input.
// The whole line arrives as the value.
public class Words implements Mapper {
  public void map(String key, String value,
      OutputCollector output,
      PerformanceTracker perf) {
    var words = new StringTokenizer(value);
    while (words.hasMoreTokens()) {
      output.collect(words.nextToken(), "1");
    }
  }
}
