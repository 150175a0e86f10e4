package wmr;

import java.util.List;

/** One way to write programs in Java. A manifest names its style in the variable WMR_STYLE. */
interface Style {
    static Style chosen() throws ReflectiveOperationException {
        return (Style) Class.forName(System.getenv("WMR_STYLE")).getDeclaredConstructor().newInstance();
    }

    /** What every source imports without saying so, on one line. */
    String imports();

    /** The compiled class that plays the role. This runs none of the student's code. */
    Class<?> find(String role) throws Unfit, ReflectiveOperationException;

    Program load(String role) throws Exception;

    /** The lines of findings.txt for the class that was found. Only a build asks, so slow checks go here. */
    default List<String> findings(Class<?> type, String role) throws Unfit, ReflectiveOperationException {
        return List.of();
    }

    /** Uses what only some programs will, so that its classes are archived too. */
    default void rehearse() throws Exception {}

    /** A better explanation than the compiler's for an error that it found, or null. */
    default String explain(String message) {
        return null;
    }

    /** The source compiles, but is not a program in this style. */
    final class Unfit extends Exception {
        Unfit(String message) {
            super(message);
        }
    }
}
