/* Blocks from the task runner. */

enum { BLOCKS_FD = 3 };

static struct {
    char kind[16];
    char *next, *end; /* what is still unread */
} block;

static int block_is(const char *kind) {
    return strcmp(block.kind, kind) == 0;
}

static void read_block(void) {
    static FILE *input;
    static struct buffer body;
    char header[64], mode_name[16];
    size_t size;
    if (!input) input = fdopen(BLOCKS_FD, "r");
    if (!input || !fgets(header, sizeof header, input)) _exit(0);
    if (sscanf(header, "%15s %15s %zu", block.kind, mode_name, &size) != 3) _exit(1);
    mode = strcmp(mode_name, "careful") == 0 ? CAREFUL : strcmp(mode_name, "trace") == 0 ? TRACE : FAST;
    call = 0;
    reserve(&body, size + 1);
    if (fread(body.data, 1, size, input) != size) _exit(1);
    block.next = body.data;
    block.end = body.data + size;
    *block.end = '\n'; /* stops every search */
}

static void finish_block(void) {
    wmr_program_flush_log();
    flush_counters();
    report("done");
}

static struct wmr_text peek_line(void) {
    char *end = memchr(block.next, '\n', block.end - block.next + 1);
    return (struct wmr_text){block.next, end - block.next};
}

static struct wmr_text take_line(void) {
    struct wmr_text line = peek_line();
    line.data[line.size] = '\0';
    block.next += line.size + 1;
    return line;
}
