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
    static readonly Encoding strict = new UTF8Encoding(false, true);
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
      byte[] pair = Encode(key + "\r" + value + "\n");
      Channel.Send("pair", lines.Count > 0 ? lines[0] : 0, pair, pair.Length);
    }

    /// Half a surrogate pair becomes a byte that is not UTF-8, for the host to refuse. Encoding.UTF8 would replace it unseen.
    static byte[] Encode(string text) {
      try {
        return strict.GetBytes(text);
      } catch (EncoderFallbackException error) {
        int at = error.Index;
        byte[] bytes = Encoding.UTF8.GetBytes(text.Substring(0, at) + "?" + text.Substring(at + 1));
        bytes[Encoding.UTF8.GetByteCount(text.Substring(0, at))] = 0xff;
        return bytes;
      }
    }

    // For ASCII text, a loop is faster than a call to the encoder.
    static int Put(string text, int start, char ending) {
      byte[] bytes = frame;
      int end = start;
      foreach (char letter in text) {
        if (letter > 127) {
          byte[] encoded = Encode(text);
          encoded.CopyTo(bytes, start);
          end = start + encoded.Length;
          break;
        }
        bytes[end++] = (byte)letter;
      }
      bytes[end] = (byte)ending;
      return end + 1;
    }
  }
}
