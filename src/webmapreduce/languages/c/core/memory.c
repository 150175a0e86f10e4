/* Memory that runs out is reported at once. Few programs test for NULL, and the crash would hide its cause. */

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *checked(void *memory, int wanted) {
    if (!memory && wanted) wmr_fail("OutOfMemory", "");
    return memory;
}

/* These replace glibc's, also inside strdup and operator new. They are weak, for a program that has its own. */

__attribute__((weak)) void *malloc(size_t size) {
    return checked(__libc_malloc(size), size != 0);
}

__attribute__((weak)) void *calloc(size_t count, size_t size) {
    return checked(__libc_calloc(count, size), count && size);
}

__attribute__((weak)) void *realloc(void *old, size_t size) {
    return checked(__libc_realloc(old, size), size != 0);
}

__attribute__((weak)) void *aligned_alloc(size_t alignment, size_t size) {
    void *memory = __libc_memalign(alignment, size);
    return checked(memory, !memory && errno == ENOMEM);
}

/* The sandbox also counts the stack and page tables. With room left for those, malloc fails before the program is killed,
   and the report can name the record. */
static void leave_headroom(void) {
    const rlim_t headroom = 8 << 20;
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    if (limit.rlim_cur > 4 * headroom) limit.rlim_cur -= headroom;
    setrlimit(RLIMIT_DATA, &limit);
}

struct buffer {
    char *data;
    size_t size, capacity;
};

static void reserve(struct buffer *buffer, size_t size) {
    if (size <= buffer->capacity) return;
    buffer->capacity = size + size / 4 + 256;
    buffer->data = realloc(buffer->data, buffer->capacity);
}

static struct wmr_text copy_to(struct buffer *buffer, struct wmr_text text) {
    reserve(buffer, text.size + 1024); /* programs append to what they are given */
    memcpy(buffer->data, text.data, text.size);
    buffer->data[buffer->size = text.size] = '\0';
    return (struct wmr_text){buffer->data, text.size};
}
