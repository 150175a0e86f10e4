namespace WMR {
  public class Mapper {
    // Called once for each line of the input.
    // A line with no tab arrives as the key.
    public void map(string key, string value) {
      foreach (string word in key.Split(' ')) {
        if (word != "") {
          Wmr.emit(word, 1);
        }
      }
    }
  }
}
