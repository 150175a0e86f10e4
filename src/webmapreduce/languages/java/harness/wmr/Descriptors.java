package wmr;

import java.io.FileDescriptor;
import java.lang.reflect.Constructor;

/** Java has no public way to use an inherited descriptor above 2. This one needs --add-opens. */
final class Descriptors {
    private Descriptors() {}

    static FileDescriptor numbered(int number) {
        try {
            Constructor<FileDescriptor> constructor = FileDescriptor.class.getDeclaredConstructor(int.class);
            constructor.setAccessible(true);
            return constructor.newInstance(number);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }
}
