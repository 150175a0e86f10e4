/* The C interface, on top of the core. */
#include "wmr.h"
#include "wmr_core.h"

#undef wmr_emit

__attribute__((weak)) void begin_task(void);
__attribute__((weak)) void end_task(void);

void wmr_emit_at(const char *key, const char *value, int line) {
    wmr_send_pair(key, strlen(key), value, strlen(value), line);
}

void wmr_emit(const char *key, const char *value) {
    wmr_emit_at(key, value, 0);
}

const char *wmr_letter(char letter, char *room) {
    sprintf(room, "%c", letter);
    return room;
}

const char *wmr_signed(long long number, char *room) {
    sprintf(room, "%lld", number);
    return room;
}

const char *wmr_unsigned(unsigned long long number, char *room) {
    sprintf(room, "%llu", number);
    return room;
}

const char *wmr_real(double number, char *room) {
    sprintf(room, "%g", number);
    return room;
}

const char *wmr_get_val(wmr_handle values) {
    (void)values; /* only one group is ever open */
    return wmr_next_value().data;
}

void wmr_program_begin(void) {
    if (begin_task) begin_task();
}

void wmr_program_end(void) {
    if (end_task) end_task();
}

void wmr_program_flush_log(void) {
    fflush(stdout);
    fflush(stderr);
}
