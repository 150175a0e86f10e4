package wmr;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Classes of any name that extend Hadoop's Mapper or Reducer. */
final class HadoopStyle implements Style {
    private static final String OLD_API = "it uses Hadoop's old API, org.apache.hadoop.mapred. Extend Mapper and "
            + "Reducer of org.apache.hadoop.mapreduce, emit with context.write, and import nothing from the old one.";
    private static final String DRIVER = "The driver's main is ignored. The input, the combiner, the order and the "
            + "parameters are those that you chose for the job.";

    @Override
    public String imports() {
        return "import java.io.*; import java.util.*; import wmr.Wmr; ";
    }

    @Override
    public Class<?> find(String role) throws Unfit, ClassNotFoundException {
        boolean maps = role.equals("mapper");
        Class<?> wanted = maps ? Mapper.class : Reducer.class;
        List<Class<?>> found = Classes.ofType(wanted);
        if (found.size() == 1) {
            return found.get(0);
        }
        Class<?> old = maps ? org.apache.hadoop.mapred.Mapper.class : org.apache.hadoop.mapred.Reducer.class;
        if (!Classes.ofType(old).isEmpty()) {
            throw new Unfit(OLD_API);
        }
        TreeSet<String> names = new TreeSet<>();
        for (Class<?> type : found) {
            names.add(type.getSimpleName());
        }
        throw new Unfit("it needs one class that extends " + wanted.getName() + ", and has "
                + (found.isEmpty() ? "none." : String.join(" and ", names) + ". Keep only the one to run here."));
    }

    @Override
    public Program load(String role) throws Exception {
        return role.equals("mapper") ? new HadoopMapper(find(role)) : new HadoopReducer(find(role));
    }

    @Override
    public List<String> findings(Class<?> type, String role) throws Unfit, ClassNotFoundException {
        boolean maps = role.equals("mapper");
        Class<?> context = maps ? Mapper.Context.class : Reducer.Context.class;
        if (isOwn(Classes.method(type, "run", context))) {
            throw new Unfit("its class overrides run, which is not called here. Use setup and cleanup.");
        }
        Signature signature = Signature.of(type);
        check(signature, maps);
        List<String> findings = new ArrayList<>();
        if (maps && Writables.isNumber(signature.keyOut())) {
            findings.add("numeric keys");
        }
        String name = maps ? "map" : "reduce";
        if (!isOwn(Classes.method(type, name, Object.class, maps ? Object.class : Iterable.class, context))) {
            findings.add("note " + type.getSimpleName() + " does not override " + name + ", so it passes its input on "
                    + "unchanged. Put @Override on your method, and the compiler will check its name and parameters.");
        }
        for (Class<?> each : Classes.compiled()) {
            if (Classes.method(each, "main", String[].class) != null) {
                findings.add("note " + DRIVER);
            }
        }
        return findings;
    }

    private static void check(Signature types, boolean maps) throws Unfit {
        if (maps && !(types.keyIn().isAssignableFrom(LongWritable.class) && types.valueIn().isAssignableFrom(Text.class))) {
            throw new Unfit("map is given a position and a whole line, so its class must extend "
                    + "Mapper<LongWritable, Text, ...>. Split the line in map.");
        }
        for (Class<?> type : maps ? List.of(types.keyOut(), types.valueOut()) : List.of(types.keyIn(), types.valueIn())) {
            if (!Writables.travels(type) && !type.isAssignableFrom(Text.class)) {
                throw new Unfit(Writables.refusal(type));
            }
        }
        for (Class<?> type : List.of(types.keyOut(), types.valueOut())) {
            Method printer = Classes.method(type, "toString");
            if (printer != null && printer.getDeclaringClass() == Object.class && type != Object.class) {
                throw new Unfit("the output is text, so " + type.getSimpleName() + " needs a toString method.");
            }
        }
    }

    private static boolean isOwn(Method method) {
        return method.getDeclaringClass() != Mapper.class && method.getDeclaringClass() != Reducer.class;
    }

    @Override
    public void rehearse() {
        TaskContext.rehearse();
    }

    @Override
    public String explain(String message) {
        return message.contains("org.apache.hadoop.mapred.") ? OLD_API : null;
    }
}
