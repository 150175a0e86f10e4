/* The values of the group in hand. A large group's pieces are read only as the reducer asks for them. */

static struct {
    struct buffer key;
    struct wmr_text value;
    long long repeats; /* how many more times the value occurs */
    int open;
} group;

/* The program gets copies, here and of each value, because it may write into them. */
static struct wmr_text open_group(void) {
    static struct buffer copy;
    group.open = 1;
    return copy_to(&copy, copy_to(&group.key, peek_line()));
}

static int take_row(void) {
    while (block.next >= block.end) {
        if (!block_is("piece")) return 0;
        finish_block();
        read_block();
    }
    size_t size = group.key.size;
    if ((size_t)(block.end - block.next) <= size || block.next[size] != '\n') return 0;
    if (memcmp(block.next, group.key.data, size) != 0) return 0;
    block.next += size + 1;
    group.value = take_line();
    for (; *block.next != '\n'; block.next++) group.repeats = group.repeats * 10 + (*block.next - '0');
    block.next++;
    return 1;
}

int wmr_has_value(void) {
    if (group.open && !group.repeats) group.open = take_row();
    return group.open;
}

struct wmr_text wmr_next_value(void) {
    static struct buffer copy;
    if (!wmr_has_value()) return (struct wmr_text){NULL, 0};
    note_progress();
    group.repeats--;
    return copy_to(&copy, group.value);
}

static void close_group(void) {
    do group.repeats = 0;
    while (wmr_has_value());
}
