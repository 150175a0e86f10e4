using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text;

namespace WMR.Harness {
  /// The pairs and counters that a program makes, gathered into frames.
  static class Output {
    /// Held while a frame is made or sent, because a program may emit from several threads.
    public static readonly object Gate = new object();
    public static long Emitted;
    static readonly byte[] frame = new byte[1 << 17];
    static readonly Dictionary<string, long> counters = new Dictionary<string, long>();
    static int size, pending;

    public static void Emit(string key, string value) {
      long mostBytes = 3L * key.Length + 3L * value.Length + 2;
      lock (Gate) {
        if (size + mostBytes > frame.Length) FlushPairs();
        if (Session.Block.Careful || mostBytes > frame.Length) {
          SendAlone(key, value);
        } else {
          size = Put(value, Put(key, size, '\r'), '\n');
          pending++;
        }
        Emitted++;
      }
    }

    public static void Count(string name, long amount) {
      lock (Gate) {
        long sum;
        counters.TryGetValue(name, out sum);
        counters[name] = sum + amount;
      }
    }

    public static void FlushPairs() {
      if (pending > 0) Channel.Send("pairs", pending, frame, size);
      size = pending = 0;
    }

    public static void FlushCounters() {
      if (counters.Count == 0) return;
      foreach (var counter in counters) {
        string name = counter.Key.Substring(0, Math.Min(counter.Key.Length, 1000)).Replace('\n', ' ');
        Channel.Send("counters", 0, counter.Value + "\t" + name + "\n");
      }
      counters.Clear();
    }

    static void SendAlone(string key, string value) {
      List<int> lines = Session.Block.Careful ? Failure.LinesOf(new StackTrace(true)) : new List<int>();
      Channel.Send("pair", lines.Count > 0 ? lines[0] : 0, key + "\r" + value + "\n");
    }

    // For ASCII text, a loop is faster than a call to the encoder.
    static int Put(string text, int start, char ending) {
      byte[] bytes = frame;
      int end = start;
      foreach (char letter in text) {
        if (letter > 127) {
          end = start + Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, start);
          break;
        }
        bytes[end++] = (byte)letter;
      }
      bytes[end] = (byte)ending;
      return end + 1;
    }
  }
}
