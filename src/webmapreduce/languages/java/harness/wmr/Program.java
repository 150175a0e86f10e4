package wmr;

/** A student's mapper or reducer, as the harness calls it. */
interface Program {
    void beginTask() throws Exception;

    void map(String line) throws Exception;

    void reduce(String key, WmrIterator values) throws Exception;

    void endTask() throws Exception;
}
