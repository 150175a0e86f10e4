using System;
using System.Text;
using System.Threading;

namespace WMR.Harness {
  /// Calls the student's mapper or reducer for each record or group that the task runner sends.
  static class Session {
    const int ProgressMilliseconds = 250;
    public static Block Block;
    public static int Calls; // within the block
    public static string Source = "";
    public static volatile bool ReportIsDue; // cheaper to test for each value than the clock is
    static readonly StringBuilder marks = new StringBuilder();

    public static void Serve(string role) {
      new Thread(KeepTime, 1 << 18) { IsBackground = true }.Start();
      StudentProgram program = null;
      do {
        Block = Channel.ReadBlock();
        switch (Block.Kind) {
          case "begin":
            program = new StudentProgram(role);
            program.Start();
            break;
          case "source":
            Source = Block.ReadLine();
            break;
          case "records":
            Map(program.Map);
            break;
          case "groups": case "piece": case "last":
            Reduce(program.Reduce);
            break;
          case "end":
            program.End();
            break;
        }
        FinishBlock();
      } while (Block.Kind != "end");
    }

    /// Moves on in the middle of a call, for a group that spans blocks.
    public static void NextPiece() {
      FinishBlock();
      Block = Channel.ReadBlock();
    }

    public static void Report(string kind) {
      lock (Output.Gate) {
        ReportIsDue = false;
        Output.FlushPairs();
        Channel.Send(kind, Calls, marks.ToString());
        marks.Length = 0;
      }
    }

    static void Map(Action<string, string> map) {
      while (!Block.Finished) {
        string line = Block.ReadLine();
        int tab = line.IndexOf('\t');
        BeforeCall();
        if (tab < 0) map(line, "");
        else map(line.Substring(0, tab), line.Substring(tab + 1));
        AfterCall();
      }
    }

    static void Reduce(Action<string, WmrIterator> reduce) {
      while (!Block.Finished) {
        string key = Block.ReadLine();
        var values = new WmrIterator(key);
        BeforeCall();
        reduce(key, values);
        values.SkipRest();
        AfterCall();
      }
    }

    static void BeforeCall() {
      if (ReportIsDue || Block.Careful) Report("at");
    }

    static void AfterCall() {
      Calls++;
      if (Block.Traced) marks.Append(Output.Emitted).Append(' ');
    }

    static void FinishBlock() {
      lock (Output.Gate) Output.FlushCounters();
      Report("done");
      Calls = 0;
    }

    static void KeepTime() {
      while (true) {
        Thread.Sleep(ProgressMilliseconds);
        ReportIsDue = true;
      }
    }
  }
}
