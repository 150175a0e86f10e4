using System;
using System.Collections;
using System.Collections.Generic;
using WMR.Harness;

namespace WMR {
  /// One key's values, read once. A large group is fetched a piece at a time.
  public sealed class WmrIterator : IEnumerable<string>, IEnumerator<string> {
    readonly string key;
    string value, current;
    long repeats; // how many more times `value` occurs
    bool finished;

    /// The block has been read as far as the key's first value.
    internal WmrIterator(string key) {
      this.key = key;
      ReadValue();
    }

    public bool hasNext() => repeats > 0 || ReadRow();

    public string next() {
      if (!MoveNext()) throw new InvalidOperationException("No value is left. Check hasNext() first.");
      return current;
    }

    public bool MoveNext() {
      if (!hasNext()) return false;
      if (Session.ReportIsDue) Session.Report("at");
      repeats--;
      current = value;
      return true;
    }

    public string Current => current;
    object IEnumerator.Current => current;

    public WmrIterator GetEnumerator() => this;
    IEnumerator<string> IEnumerable<string>.GetEnumerator() => this;
    IEnumerator IEnumerable.GetEnumerator() => this;

    public void Dispose() {}

    public void Reset() {
      throw new NotSupportedException("Values can be read only once. Keep them in a List to read them again.");
    }

    internal void SkipRest() {
      while (ReadRow()) {}
      repeats = 0;
    }

    bool ReadRow() {
      if (finished) return false;
      while (Session.Block.Finished && Session.Block.Kind == "piece") Session.NextPiece();
      finished = !Session.Block.Skip(key);
      if (!finished) ReadValue();
      return !finished;
    }

    void ReadValue() {
      value = Session.Block.ReadLine();
      repeats = Session.Block.ReadNumber();
    }
  }
}
