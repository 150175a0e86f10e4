using System;
using System.Collections.Generic;
using System.Threading;

namespace WMR {
  public class Mapper {
    int records;
    bool hooked;

    public void beginTask() {
      Wmr.count("tasks begun");
    }

    void fail() {
      throw new Exception("boom"); // RAISES
    }

    public void map(string key, string value) {
      records++;
      if (key == "!words") {
        foreach (string word in value.Split(' ')) Wmr.emit(word, 1);
      } else if (key == "!print") {
        Console.WriteLine("out " + value);
        Console.Error.WriteLine("err");
      } else if (key == "!raise") {
        fail();
      } else if (key == "!exit") {
        Environment.Exit(0);
      } else if (key == "!break") {
        Wmr.emit("k", "up\ndown");
      } else if (key == "!tab") {
        Wmr.emit("a\tb", "v");
      } else if (key == "!count") {
        Wmr.count(value, 2);
      } else if (key == "!param") {
        Wmr.emit(value, Wmr.param(value, "none"));
      } else if (key == "!source") {
        Wmr.emit("source", Wmr.source());
      } else if (key == "!file") {
        Wmr.emit(value, System.IO.File.ReadAllLines(Wmr.file(value))[0]);
      } else if (key == "!hooks") {
        hooked = true;
      } else if (key == "!wide") {
        Wmr.emit("wide", new string('x', int.Parse(value)));
      } else if (key == "!repeat") {
        for (int left = int.Parse(value); left > 0; left--) Wmr.emit("size", "v");
      } else if (key == "!busy") {
        DateTime end = DateTime.UtcNow.AddMilliseconds(int.Parse(value));
        while (DateTime.UtcNow < end) {}
      } else if (key == "!sleep") {
        Thread.Sleep(600000);
      } else if (key == "!hog") {
        var hoard = new List<string>();
        while (true) hoard.Add(new string('x', 100000));
      } else if (key == "!flood") {
        while (true) Wmr.emit("k", "a value of some length");
      } else if (key == "!shout") {
        while (true) Console.WriteLine("a line of some length");
      } else if (key == "!spin") {
        while (true) {}
      } else {
        Wmr.emit(key, value);
      }
    }

    public void endTask() {
      if (hooked) Wmr.emit("records", records);
    }
  }
}
