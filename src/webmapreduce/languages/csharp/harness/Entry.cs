using System;
using System.Globalization;
using System.Reflection;

namespace WMR.Harness {
  /// wmr.exe build ROLE LIBRARIES MCS [FLAG ...], or wmr.exe run ROLE LIBRARIES
  static class Entry {
    static void Main(string[] arguments) {
      string role = arguments[1];
      string[] libraries = arguments[2].Split(new[] { ':' }, StringSplitOptions.RemoveEmptyEntries);
      CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = CultureInfo.InvariantCulture;
      AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) => Load(libraries, new AssemblyName(wanted.Name).Name);
      if (arguments[0] == "build") {
        var flags = new string[arguments.Length - 4];
        Array.Copy(arguments, 4, flags, 0, flags.Length);
        Channel.Exit(Compiler.Build(role, libraries, arguments[3], flags));
      }
      AppDomain.CurrentDomain.UnhandledException += (_, thrown) => Failure.Report((Exception)thrown.ExceptionObject);
      try {
        Session.Serve(role);
      } catch (Exception error) {
        Failure.Report(error);
      }
      Channel.Exit(0);
    }

    static Assembly Load(string[] libraries, string name) {
      string path = Array.Find(libraries, each => AssemblyName.GetAssemblyName(each).Name == name);
      return path == null ? null : Assembly.LoadFrom(path);
    }
  }
}
