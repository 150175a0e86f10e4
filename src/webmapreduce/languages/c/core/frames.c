/* Frames to the task runner: emitted pairs, progress, and errors. */

enum { FRAMES_FD = 4, PAIRS_BYTES = 128 << 10, MESSAGE_BYTES = 2000, PROGRESS_MILLISECONDS = 250 };

static enum { FAST, TRACE, CAREFUL } mode;
static long call; /* within the block */
static long emitted;
static struct buffer marks;
static struct {
    char data[PAIRS_BYTES];
    size_t size;
    long count;
} pending;

/* It uses writev, because a student's own function named write would take the place of libc's. */
static void write_all(const char *data, size_t size) {
    while (size) {
        ssize_t written = writev(FRAMES_FD, &(struct iovec){(void *)data, size}, 1);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) _exit(1);
        data += written;
        size -= written;
    }
}

static void send_header(const char *kind, long number, size_t size) {
    char header[64];
    write_all(header, snprintf(header, sizeof header, "%s %ld %zu\n", kind, number, size));
}

static void send_frame(const char *kind, long number, const char *data, size_t size) {
    send_header(kind, number, size);
    write_all(data, size);
}

static void flush_pairs(void) {
    if (pending.count) send_frame("pairs", pending.count, pending.data, pending.size);
    pending.size = pending.count = 0;
}

void wmr_send_pair(const char *key, size_t key_size, const char *value, size_t value_size, int line) {
    size_t size = key_size + value_size + 2;
    if (pending.size + size > PAIRS_BYTES) flush_pairs();
    emitted++;
    if (mode == CAREFUL || size > PAIRS_BYTES) {
        send_header("pair", line, size);
        write_all(key, key_size);
        write_all("\r", 1);
        write_all(value, value_size);
        write_all("\n", 1);
        return;
    }
    char *end = mempcpy(pending.data + pending.size, key, key_size);
    *end++ = '\r';
    end = mempcpy(end, value, value_size);
    *end = '\n';
    pending.size += size;
    pending.count++;
}

static void add_mark(void) {
    reserve(&marks, marks.size + 24);
    marks.size += sprintf(marks.data + marks.size, "%ld ", emitted);
}

static void report(const char *kind) {
    flush_pairs();
    send_frame(kind, call, marks.data, marks.size);
    marks.size = 0;
}

/* The coarse clock takes a few nanoseconds to read. A timer's signal would cut a program's sleep short. */
static void note_progress(void) {
    static long long due;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    if (milliseconds < due) return;
    due = milliseconds + PROGRESS_MILLISECONDS;
    report("at");
}

/* It allocates nothing, because memory may be what has failed. */
void wmr_fail(const char *type, const char *message) {
    static char text[2 * MESSAGE_BYTES + 3];
    wmr_program_flush_log();
    report("at");
    send_frame("error", call, text, sprintf(text, "%.*s\n\n%.*s", MESSAGE_BYTES, type, MESSAGE_BYTES, message));
    _exit(0);
}
