namespace WMR.Harness {
  /// A block from the task runner, read line by line.
  sealed class Block {
    public readonly string Kind;
    public readonly bool Traced, Careful;
    readonly string text;
    int at;

    public Block(string kind, string mode, string text) {
      Kind = kind;
      Traced = mode == "trace";
      Careful = mode == "careful";
      this.text = text;
    }

    public bool Finished => at == text.Length;

    public string ReadLine() {
      int start = at;
      at = text.IndexOf('\n', start) + 1;
      return text.Substring(start, at - 1 - start);
    }

    public long ReadNumber() {
      long number = 0;
      for (char digit; (digit = text[at++]) != '\n'; ) number = 10 * number + (digit - '0');
      return number;
    }

    /// Passes over the next line only if it is this one.
    public bool Skip(string line) {
      int end = at + line.Length;
      if (end >= text.Length || text[end] != '\n') return false;
      if (string.CompareOrdinal(text, at, line, 0, line.Length) != 0) return false;
      at = end + 1;
      return true;
    }
  }
}
