using System;
using System.IO;
using System.Text;

class Mapper {
  static void Main() {
    var utf8 = new UTF8Encoding(false);
    using (var input = new StreamReader(Console.OpenStandardInput(), utf8, false, 1 << 16))
    using (var output = new StreamWriter(Console.OpenStandardOutput(), utf8, 1 << 16)) {
      for (string line; (line = input.ReadLine()) != null; ) {
        foreach (string word in line.Split(' ')) {
          if (word == "") continue;
          output.Write(word);
          output.Write("\t1\n");
        }
      }
    }
  }
}
