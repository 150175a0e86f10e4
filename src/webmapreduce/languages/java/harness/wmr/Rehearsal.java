package wmr;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads what builds and tasks will need, for the JVM to archive as it exits. Its argument is the starter's folder. */
final class Rehearsal {
    private static final List<Class<?>> HARNESS = List.of(
            Harness.class, Blocks.class, Frames.class, Measures.class, Descriptors.class, Failures.class, Wmr.class,
            sun.misc.Signal.class);

    private Rehearsal() {}

    public static void main(String[] arguments) throws Exception {
        for (String role : List.of("mapper", "reducer")) {
            String starter = Files.readString(Path.of(arguments[0], role + ".java"));
            List<String> errors = Builder.build(starter, role, List.of());
            if (!errors.isEmpty()) {
                throw new IllegalStateException("The starter does not compile: " + errors);
            }
            Style.chosen().load(role);
        }
        Style.chosen().rehearse();
        Builder.build("class Broken { int n = missing; }", "mapper", List.of());
        for (Class<?> type : HARNESS) {
            type.getDeclaredMethods(); // links it, without which it is not archived
        }
    }
}
