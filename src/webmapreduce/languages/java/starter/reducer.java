// Called once for each distinct key, with
// all of that key's values, as strings.
public class Reducer {
  public void reduce(String key,
                     WmrIterator values) {
    long total = 0;
    for (String value : values) {
      total += Long.parseLong(value);
    }
    Wmr.emit(key, total);
  }
}
