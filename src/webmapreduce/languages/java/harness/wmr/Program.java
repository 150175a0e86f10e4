package wmr;

/** A student's mapper or reducer, as the harness calls it. */
interface Program {
    void beginTask() throws Exception;

    /** A map task may read several files. Wmr.source() names the one that is about to begin. */
    default void beginFile() throws Exception {}

    /** Wmr.source() still names the file before that one, if there was one. */
    default void endFile() throws Exception {}

    /** The next record starts this many bytes into its file. */
    default void moveTo(long offset) {}

    default void map(String line) throws Exception {
        throw new IllegalStateException("only a mapper takes records");
    }

    default void reduce(String key, WmrIterator values) throws Exception {
        throw new IllegalStateException("only a reducer takes groups");
    }

    void endTask() throws Exception;
}
