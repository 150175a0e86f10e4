/* Call the student's mapper or reducer for each record or group that the task runner sends. */

static int task_ended;

static void before_call(void) {
    if (mode == CAREFUL) report("at");
    else note_progress();
}

static void after_call(void) {
    if (mode == TRACE) add_mark();
    call++;
}

static void map_records(void) {
    static struct buffer own_key, own_value;
    while (block.next < block.end) {
        struct wmr_text key = take_line(), value = {key.data + key.size, 0};
        char *tab = memchr(key.data, '\t', key.size);
        if (tab) {
            value = (struct wmr_text){tab + 1, key.data + key.size - tab - 1};
            key.size = tab - key.data;
        }
        before_call();
        wmr_program_call(copy_to(&own_key, key), copy_to(&own_value, value));
        after_call();
    }
}

static void reduce_groups(void) {
    while (block.next < block.end) {
        before_call();
        wmr_program_call(open_group(), (struct wmr_text){"", 0});
        close_group();
        after_call();
    }
}

__attribute__((constructor(101))) static void before_globals(void) {
    setvbuf(stdout, NULL, _IONBF, 0); /* so that what is printed just before a crash reaches the log */
    leave_headroom();
}

/* The last block is answered only now, because the destructor of a global object may emit. */
__attribute__((destructor(101))) static void after_globals(void) {
    if (task_ended) finish_block();
}

/* The linker starts here, so a main that a student wrote for testing does no harm. */
int __wrap_main(void) {
    for (read_block(); !block_is("end"); read_block()) {
        if (block_is("begin")) wmr_program_begin();
        else if (block_is("source")) take_source();
        else if (block_is("records")) map_records();
        else if (block_is("groups") || block_is("piece") || block_is("last")) reduce_groups();
        finish_block();
    }
    wmr_program_end();
    task_ended = 1;
    return 0;
}
