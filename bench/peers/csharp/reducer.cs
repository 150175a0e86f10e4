using System;
using System.IO;
using System.Text;

class Reducer {
  static void Main() {
    var utf8 = new UTF8Encoding(false);
    using (var input = new StreamReader(Console.OpenStandardInput(), utf8, false, 1 << 16))
    using (var output = new StreamWriter(Console.OpenStandardOutput(), utf8, 1 << 16)) {
      string current = null;
      long total = 0;
      for (string line; (line = input.ReadLine()) != null; ) {
        int tab = line.IndexOf('\t');
        string word = line.Substring(0, tab);
        if (word != current) {
          if (current != null) output.Write(current + "\t" + total + "\n");
          current = word;
          total = 0;
        }
        total += long.Parse(line.Substring(tab + 1));
      }
      if (current != null) output.Write(current + "\t" + total + "\n");
    }
  }
}
