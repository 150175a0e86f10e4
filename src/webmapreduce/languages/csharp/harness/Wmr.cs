using System;
using System.Collections.Generic;
using WMR.Harness;

namespace WMR {
  /// What a student's program calls.
  public static class Wmr {
    public static void emit(object key, object value) {
      Output.Emit(key as string ?? Text(key), value as string ?? Text(value));
    }

    public static void count(string name, long amount = 1) {
      Output.Count(name ?? "", amount);
    }

    public static string param(string name) {
      return param(name, null) ?? throw Missing("parameter", name);
    }

    public static string param(string name, string fallback) {
      return Environment.GetEnvironmentVariable("WMR_PARAM_" + name) ?? fallback;
    }

    public static string file(string name) {
      return Environment.GetEnvironmentVariable("WMR_FILE_" + name) ?? throw Missing("side file", name);
    }

    public static string source() {
      return Session.Source;
    }

    static Exception Missing(string what, string name) {
      return new KeyNotFoundException($"this job has no {what} named \"{name}\"");
    }

    // Mono formats numbers slowly, and most that are emitted have one digit.
    static readonly string[] digits = { "0", "1", "2", "3", "4", "5", "6", "7", "8", "9" };

    static string Text(object thing) {
      if (thing is int && (uint)(int)thing < 10) return digits[(int)thing];
      return thing?.ToString() ?? "";
    }
  }
}
