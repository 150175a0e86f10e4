using System;
using System.Runtime.InteropServices;
using System.Text;

namespace WMR.Harness {
  /// Blocks from the task runner, and frames to it. Mono's streams refuse descriptors that Mono did not open.
  static unsafe class Channel {
    const int Blocks = 3, Frames = 4, Interrupted = 4;
    static byte[] input = new byte[1 << 16];

    [DllImport("libc", SetLastError = true)]
    static extern IntPtr read(int descriptor, byte* bytes, IntPtr size);

    [DllImport("libc", SetLastError = true)]
    static extern IntPtr write(int descriptor, byte* bytes, IntPtr size);

    /// Ends at once, without waiting for the program's threads.
    [DllImport("libc", EntryPoint = "_exit")]
    public static extern void Exit(int status);

    public static Block ReadBlock() {
      var header = new StringBuilder();
      for (Read(1); input[0] != '\n'; Read(1)) header.Append((char)input[0]);
      string[] words = header.ToString().Split(' ');
      int size = int.Parse(words[2]);
      if (size > input.Length) input = new byte[size + size / 8];
      Read(size);
      return new Block(words[0], words[1], Encoding.UTF8.GetString(input, 0, size));
    }

    public static void Send(string kind, int number, string text) {
      byte[] bytes = Encoding.UTF8.GetBytes(text);
      Send(kind, number, bytes, bytes.Length);
    }

    public static void Send(string kind, int number, byte[] bytes, int size) {
      byte[] header = Encoding.UTF8.GetBytes(kind + " " + number + " " + size + "\n");
      Write(header, header.Length);
      Write(bytes, size);
    }

    static void Read(int size) {
      fixed (byte* start = input) {
        for (int at = 0; at < size; ) at += Moved(read(Blocks, start + at, (IntPtr)(size - at)));
      }
    }

    static void Write(byte[] bytes, int size) {
      fixed (byte* start = bytes) {
        for (int at = 0; at < size; ) at += Moved(write(Frames, start + at, (IntPtr)(size - at)));
      }
    }

    static int Moved(IntPtr result) {
      int count = (int)result;
      if (count == 0 || count < 0 && Marshal.GetLastWin32Error() != Interrupted) Exit(1);
      return Math.Max(count, 0);
    }
  }
}
