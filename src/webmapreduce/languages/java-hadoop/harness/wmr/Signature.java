package wmr;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The four types that a class gives to Mapper or Reducer, through any classes between. One left open is Object. */
record Signature(Class<?> keyIn, Class<?> valueIn, Class<?> keyOut, Class<?> valueOut) {
    static Signature of(Class<?> type) {
        Map<Type, Class<?>> known = new HashMap<>();
        for (; type != Mapper.class && type != Reducer.class; type = type.getSuperclass()) {
            if (type.getGenericSuperclass() instanceof ParameterizedType parent) {
                TypeVariable<?>[] variables = type.getSuperclass().getTypeParameters();
                for (int i = 0; i < variables.length; i++) {
                    known.put(variables[i], erased(parent.getActualTypeArguments()[i], known));
                }
            }
        }
        Type[] four = type.getTypeParameters();
        return new Signature(
                erased(four[0], known), erased(four[1], known), erased(four[2], known), erased(four[3], known));
    }

    private static Class<?> erased(Type type, Map<Type, Class<?>> known) {
        if (type instanceof ParameterizedType generic) {
            type = generic.getRawType();
        }
        return type instanceof Class<?> plain ? plain : known.getOrDefault(type, Object.class);
    }
}
