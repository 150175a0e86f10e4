package wmr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;

/** Calls a Hadoop mapper. Each file gets an object of its own, because programs ask for the file's name in setup. */
final class HadoopMapper implements Program {
    private final Method map = Classes.method(Mapper.class, "map", Object.class, Object.class, Mapper.Context.class);
    private final Class<?> type;
    private Object mapper;
    private Object context;
    private long offset;

    HadoopMapper(Class<?> type) {
        this.type = type;
    }

    @Override
    public void beginTask() {}

    @Override
    @SuppressWarnings("unchecked")
    public void beginFile() throws Exception {
        context = new WrappedMapper<>().getMapContext(TaskContext.create(MapContext.class));
        mapper = Classes.instance(type);
        hook("setup");
    }

    @Override
    public void moveTo(long offset) {
        this.offset = offset;
    }

    @Override
    public void map(String line) throws Exception {
        byte[] bytes = line.getBytes(UTF_8);
        map.invoke(mapper, new LongWritable(offset), new Text(bytes), context);
        offset += bytes.length + 1;
    }

    @Override
    public void endFile() throws Exception {
        if (mapper != null) {
            hook("cleanup");
        }
    }

    @Override
    public void endTask() throws Exception {
        if (mapper == null) { // a task with no input still has its hooks called
            beginFile();
        }
        endFile();
    }

    private void hook(String name) throws Exception {
        Classes.method(Mapper.class, name, Mapper.Context.class).invoke(mapper, context);
    }
}
