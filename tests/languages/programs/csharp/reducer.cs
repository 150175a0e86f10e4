using System;
using System.Linq;

namespace WMR {
  public class Reducer {
    int groups;
    bool hooked;

    public void reduce(string key, WmrIterator values) {
      groups++;
      if (key.StartsWith("sum", StringComparison.Ordinal)) {
        Wmr.emit(key, values.Sum(value => long.Parse(value)));
      } else if (key.StartsWith("one", StringComparison.Ordinal)) {
        Wmr.emit(key, values.next());
      } else if (key.StartsWith("none", StringComparison.Ordinal)) {
        Wmr.emit(key, "called");
      } else if (key == "size") {
        Wmr.emit(key, values.Count());
      } else if (key == "raise") {
        throw new Exception("boom"); // RAISES
      } else if (key == "stray") {
        Wmr.emit("other", "v");
      } else if (key == "records") {
        hooked = true;
        Wmr.count("records seen", int.Parse(values.next()));
      } else {
        foreach (string value in values) Wmr.emit(key, value);
      }
    }

    public void endTask() {
      if (hooked) Wmr.emit("groups", groups);
    }
  }
}
