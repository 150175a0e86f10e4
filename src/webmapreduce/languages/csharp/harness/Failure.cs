using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Reflection;

namespace WMR.Harness {
  /// Reports an exception in terms of the student's own lines.
  static class Failure {
    const int MostLines = 1000, MostCharacters = 2000;

    public static void Report(Exception error) {
      try {
        while (IsWrapper(error) && error.InnerException != null) error = error.InnerException;
        Session.Report("at");
        if (error is OutOfMemoryException) Send("OutOfMemory\n\n");
        string message = (error.Message ?? "").Replace(Environment.CurrentDirectory + "/", "");
        message = message.Substring(0, Math.Min(message.Length, MostCharacters));
        Send(error.GetType().Name + "\n" + string.Join(" ", LinesOf(new StackTrace(error, true))) + "\n" + message);
      } finally {
        Channel.Exit(1);
      }
    }

    /// Innermost first.
    public static List<int> LinesOf(StackTrace trace) {
      var lines = new List<int>();
      for (int depth = 0; depth < trace.FrameCount && lines.Count < MostLines; depth++) {
        StackFrame frame = trace.GetFrame(depth);
        if (Path.GetFileName(frame.GetFileName()) == StudentProgram.SourceFile) lines.Add(frame.GetFileLineNumber());
      }
      return lines;
    }

    static bool IsWrapper(Exception error) {
      return error is TargetInvocationException || error is TypeInitializationException || error is AggregateException;
    }

    static void Send(string report) {
      lock (Output.Gate) {
        Channel.Send("error", Session.Calls, report);
        Channel.Exit(0);
      }
    }
  }
}
