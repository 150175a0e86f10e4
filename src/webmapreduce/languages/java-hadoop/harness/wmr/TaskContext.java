package wmr;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Answers a program's calls on its context. Hadoop's own would first log a user in, and read its XML defaults. */
final class TaskContext implements InvocationHandler {
    private static final String PARAMETER = "WMR_PARAM_";

    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private Configuration configuration;
    private FileSplit split;

    /** As a MapContext or a ReduceContext. */
    static <T> T create(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new TaskContext()));
    }

    static void rehearse() {
        TaskContext context = new TaskContext();
        context.configuration().set("name", "1");
        context.configuration().getInt("name", 0);
        context.counter("group", "name");
        splitOf("name").getPath().getName();
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "write":
                Wmr.emit(print(proxy, arguments[0]), print(proxy, arguments[1]));
                return null;
            case "getCounter":
                return arguments[0] instanceof Enum<?> constant
                        ? counter(constant.getDeclaringClass().getSimpleName(), constant.name())
                        : counter((String) arguments[0], (String) arguments[1]);
            case "getConfiguration":
                return configuration();
            case "getInputSplit":
                return split != null ? split : (split = splitOf(Wmr.source()));
            case "progress", "setStatus":
                return null;
            case "getCacheFiles", "getLocalCacheFiles":
                throw new UnsupportedOperationException(
                        "there is no distributed cache here. Give the job a side file, and read it at Wmr.file(name)");
            default:
                throw new UnsupportedOperationException("context." + method.getName() + " is not available here");
        }
    }

    /** A build cannot check the types of a mapper that leaves them open. */
    private static String print(Object context, Object writable) {
        if (writable != null && !Writables.travels(writable.getClass()) && context instanceof MapContext) {
            throw new IllegalArgumentException(Writables.refusal(writable.getClass()));
        }
        return Writables.print(writable);
    }

    private Counter counter(String group, String name) {
        String label = group.isEmpty() ? name : group + "." + name;
        if (!counters.containsKey(label)) {
            counters.putIfAbsent(label, new ReportedCounter(name, label));
        }
        return counters.get(label);
    }

    private synchronized Configuration configuration() {
        if (configuration == null) {
            configuration = new Configuration(false);
            for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
                if (variable.getKey().startsWith(PARAMETER)) {
                    configuration.set(variable.getKey().substring(PARAMETER.length()), variable.getValue());
                }
            }
        }
        return configuration;
    }

    /** The slash keeps a name with a colon from being read as a scheme. */
    private static FileSplit splitOf(String name) {
        return new FileSplit(new Path("/" + name), 0, 0, new String[0]);
    }

    private static final class ReportedCounter extends GenericCounter {
        ReportedCounter(String name, String label) {
            super(name, label);
        }

        @Override
        public synchronized void increment(long amount) {
            super.increment(amount);
            Wmr.count(getDisplayName(), amount);
        }

        @Override
        public synchronized void setValue(long value) {
            increment(value - getValue());
        }
    }
}
