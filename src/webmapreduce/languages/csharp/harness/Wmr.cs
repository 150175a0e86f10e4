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

    // Mono formats numbers slowly, and most that are emitted have one digit.
    static readonly string[] digits = { "0", "1", "2", "3", "4", "5", "6", "7", "8", "9" };

    static string Text(object thing) {
      if (thing is int && (uint)(int)thing < 10) return digits[(int)thing];
      return thing?.ToString() ?? "";
    }
  }
}
