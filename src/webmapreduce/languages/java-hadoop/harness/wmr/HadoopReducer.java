package wmr;

import java.lang.reflect.Method;
import java.util.Iterator;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;

/** Calls a Hadoop reducer, with keys and values of the types that its class declares. */
final class HadoopReducer implements Program {
    private final Method reduce =
            Classes.method(Reducer.class, "reduce", Object.class, Iterable.class, Reducer.Context.class);
    private final Signature types;
    private final Object reducer;
    private final Object context;

    @SuppressWarnings("unchecked")
    HadoopReducer(Class<?> type) throws Exception {
        types = Signature.of(type);
        reducer = Classes.instance(type);
        context = new WrappedReducer<>().getReducerContext(TaskContext.create(ReduceContext.class));
    }

    @Override
    public void beginTask() throws Exception {
        hook("setup");
    }

    @Override
    public void reduce(String key, WmrIterator values) throws Exception {
        reduce.invoke(reducer, Writables.parse(types.keyIn(), key), new Values(types.valueIn(), values), context);
    }

    @Override
    public void endTask() throws Exception {
        hook("cleanup");
    }

    private void hook(String name) throws Exception {
        Classes.method(Reducer.class, name, Reducer.Context.class).invoke(reducer, context);
    }

    private record Values(Class<?> type, WmrIterator texts) implements Iterable<Object>, Iterator<Object> {
        @Override
        public Iterator<Object> iterator() {
            return this;
        }

        @Override
        public boolean hasNext() {
            return texts.hasNext();
        }

        @Override
        public Object next() {
            return Writables.parse(type, texts.next());
        }
    }
}
