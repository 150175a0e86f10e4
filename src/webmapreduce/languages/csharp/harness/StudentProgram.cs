using System;
using System.Reflection;

namespace WMR.Harness {
  /// The student's class, found by reflection so that neither it nor its methods need be public.
  sealed class StudentProgram {
    public const string SourceFile = "program.cs", AssemblyFile = "program.dll";
    const BindingFlags AnyMethod = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
      | BindingFlags.Static | BindingFlags.FlattenHierarchy | BindingFlags.IgnoreCase;

    readonly Type type;
    readonly MethodInfo method;
    object instance;

    public StudentProgram(string role) {
      bool maps = role == "mapper";
      string name = maps ? "Mapper" : "Reducer", other = maps ? "Reducer" : "Mapper", verb = maps ? "map" : "reduce";
      Assembly assembly = Assembly.LoadFrom(AssemblyFile);
      type = ClassNamed(assembly, name);
      method = MethodNamed(verb, typeof(string), maps ? typeof(string) : typeof(WmrIterator));
      if (method != null) return;
      bool swapped = type == null && ClassNamed(assembly, other) != null;
      throw new MissingMethodException($"it has no class {name} with a fitting method \"{verb}\"."
        + (swapped ? $" It has {other}: are the two swapped?" : ""));
    }

    public Action<string, string> Map => (Action<string, string>)Bind(typeof(Action<string, string>));
    public Action<string, WmrIterator> Reduce => (Action<string, WmrIterator>)Bind(typeof(Action<string, WmrIterator>));

    public void Start() {
      if (!type.IsAbstract) instance = Activator.CreateInstance(type, true); // a static class counts as abstract
      MethodNamed("beginTask")?.Invoke(instance, null);
    }

    public void End() {
      MethodNamed("endTask")?.Invoke(instance, null);
    }

    Delegate Bind(Type shape) {
      return method.IsStatic ? Delegate.CreateDelegate(shape, method) : Delegate.CreateDelegate(shape, instance, method);
    }

    MethodInfo MethodNamed(string name, params Type[] parameters) {
      MethodInfo found = type?.GetMethod(name, AnyMethod, null, parameters, null);
      return found?.ReturnType == typeof(void) ? found : null;
    }

    static Type ClassNamed(Assembly assembly, string name) {
      return assembly.GetType("WMR." + name) ?? Array.Find(assembly.GetTypes(), each => each.Name == name);
    }
  }
}
