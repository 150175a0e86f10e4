using System;
using System.Collections.Generic;
using System.Reflection;

namespace WMR.Harness {
  /// Runs mcs in this process, to give it each library and to check the result without starting Mono again.
  static class Compiler {
    public static int Build(string role, string[] libraries, string mcs, string[] flags) {
      var arguments = new List<string> {
        "-target:library", "-debug", "-warn:0", "-codepage:utf8", "-out:" + StudentProgram.AssemblyFile,
        "-r:" + typeof(Wmr).Assembly.Location, "-r:System.Numerics", StudentProgram.SourceFile,
      };
      foreach (string library in libraries) arguments.Add("-r:" + library);
      arguments.AddRange(flags);
      MethodInfo compile = Assembly.LoadFrom(mcs).GetType("Mono.CSharp.CompilerCallableEntryPoint").GetMethod("InvokeCompiler");
      if (!(bool)compile.Invoke(null, new object[] { arguments.ToArray(), Console.Error })) return 1;
      try {
        new StudentProgram(role);
        return 0;
      } catch (MissingMethodException error) {
        Console.Error.WriteLine("error " + error.Message);
        return 1;
      }
    }
  }
}
