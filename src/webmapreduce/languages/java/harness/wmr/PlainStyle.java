package wmr;

import java.lang.reflect.Method;

/** Classes named Mapper and Reducer, which implement no interface. */
final class PlainStyle implements Style {
    @Override
    public String imports() {
        return "import java.io.*; import java.util.*; import wmr.Wmr; import wmr.WmrIterator; ";
    }

    @Override
    public Class<?> find(String role) throws Unfit, ClassNotFoundException {
        boolean maps = role.equals("mapper");
        String name = maps ? "Mapper" : "Reducer";
        for (Class<?> type : Classes.compiled()) {
            if (type.getName().equals(name) && mainMethod(type, role) != null) {
                return type;
            }
        }
        String method = maps ? "map(String key, String value)" : "reduce(String key, WmrIterator values)";
        throw new Unfit("it needs a class named " + name + ", with the method public void " + method + ".");
    }

    @Override
    public Program load(String role) throws Exception {
        Class<?> type = find(role);
        return new Loaded(Classes.instance(type), mainMethod(type, role));
    }

    /** Older handouts name the method after the role. */
    private static Method mainMethod(Class<?> type, String role) {
        boolean maps = role.equals("mapper");
        Class<?> second = maps ? String.class : WmrIterator.class;
        Method method = Classes.method(type, maps ? "map" : "reduce", String.class, second);
        return method != null ? method : Classes.method(type, role, String.class, second);
    }

    private record Loaded(Object instance, Method method) implements Program {
        @Override
        public void beginTask() throws Exception {
            hook("beginTask");
        }

        @Override
        public void map(String line) throws Exception {
            int tab = line.indexOf('\t');
            method.invoke(instance, tab < 0 ? line : line.substring(0, tab), tab < 0 ? "" : line.substring(tab + 1));
        }

        @Override
        public void reduce(String key, WmrIterator values) throws Exception {
            method.invoke(instance, key, values);
        }

        @Override
        public void endTask() throws Exception {
            hook("endTask");
        }

        private void hook(String name) throws Exception {
            Method hook = Classes.method(instance.getClass(), name);
            if (hook == null) {
                hook = Classes.method(instance.getClass(), name.replace("Task", "_task")); // as Python spells it
            }
            if (hook != null) {
                hook.invoke(instance);
            }
        }
    }
}
