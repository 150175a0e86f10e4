namespace WMR {
  public class Reducer {
    // Called once for each distinct key, with
    // all of that key's values, as strings.
    public void reduce(string key,
                       WmrIterator values) {
      long total = 0;
      foreach (string value in values) {
        total += long.Parse(value);
      }
      Wmr.emit(key, total);
    }
  }
}
