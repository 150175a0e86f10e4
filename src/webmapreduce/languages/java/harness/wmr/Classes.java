package wmr;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Looks into the student's compiled classes, which need not be public. */
final class Classes {
    private Classes() {}

    /** Those in the program's folder. They are not initialised, so none of their code runs. */
    static List<Class<?>> compiled() throws ClassNotFoundException {
        ClassLoader loader = new FolderLoader();
        List<Class<?>> classes = new ArrayList<>();
        for (String file : new File(".").list()) {
            if (file.endsWith(".class")) {
                String name = file.substring(0, file.lastIndexOf('.'));
                classes.add(Class.forName(name, false, loader));
            }
        }
        return classes;
    }

    /** The concrete, named classes of this type, less those that another of them extends. */
    static List<Class<?>> ofType(Class<?> wanted) throws ClassNotFoundException {
        List<Class<?>> found = new ArrayList<>();
        List<Class<?>> extended = new ArrayList<>();
        for (Class<?> type : compiled()) {
            boolean concrete = wanted.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
            if (concrete && type.getCanonicalName() != null) {
                found.add(type);
                extended.add(type.getSuperclass());
            }
        }
        found.removeAll(extended);
        return found;
    }

    /** The class's own or inherited method, or null. */
    static Method method(Class<?> type, String name, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && takes(method, parameters)) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    static Constructor<?> constructor(Class<?> type) throws Style.Unfit {
        try {
            return isInner(type)
                    ? type.getDeclaredConstructor(type.getEnclosingClass())
                    : type.getDeclaredConstructor();
        } catch (NoSuchMethodException none) {
            throw new Style.Unfit("the class " + type.getSimpleName() + " needs a constructor with no parameters.");
        }
    }

    static Object instance(Class<?> type) throws Exception {
        Constructor<?> constructor = constructor(type);
        constructor.setAccessible(true);
        return isInner(type) ? constructor.newInstance(instance(type.getEnclosingClass())) : constructor.newInstance();
    }

    private static boolean isInner(Class<?> type) {
        return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    }

    private static boolean takes(Method method, Class<?>[] arguments) {
        Class<?>[] parameters = method.getParameterTypes();
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < arguments.length; i++) {
            fits = parameters[i].isAssignableFrom(arguments[i]);
        }
        return fits;
    }

    /** The folder cannot be on the class path while the JVM makes its archive. */
    private static final class FolderLoader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (FileInputStream file = new FileInputStream(name + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
    }
}
