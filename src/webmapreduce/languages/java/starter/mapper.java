// Called once for each line of the input.
// A line with no tab arrives as the key.
public class Mapper {
  public void map(String key, String value) {
    var words = new StringTokenizer(key);
    while (words.hasMoreTokens()) {
      Wmr.emit(words.nextToken(), "1");
    }
  }
}
