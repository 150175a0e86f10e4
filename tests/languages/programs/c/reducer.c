#include "wmr.h"

static long groups;
static int hooked;
static int *volatile nowhere;

static void emit_number(const char *key, long number) {
    char text[32];
    sprintf(text, "%ld", number);
    wmr_emit(key, text);
}

void reducer(char *key, wmr_handle values) {
    const char *value;
    long total = 0;
    groups++;
    if (!strncmp(key, "sum", 3)) {
        while ((value = wmr_get_val(values))) total += atol(value);
        emit_number(key, total);
    } else if (!strncmp(key, "one", 3)) {
        wmr_emit(key, wmr_get_val(values));
    } else if (!strncmp(key, "none", 4)) {
        wmr_emit(key, "called");
    } else if (!strcmp(key, "size")) {
        while (wmr_get_val(values)) total++;
        emit_number(key, total);
    } else if (!strcmp(key, "raise")) {
        *nowhere = 1;
    } else if (!strcmp(key, "stray")) {
        wmr_emit("other", "v");
    } else if (!strcmp(key, "records")) {
        hooked = 1;
        wmr_count("records seen", atol(wmr_get_val(values)));
    } else {
        while ((value = wmr_get_val(values))) wmr_emit(key, value);
    }
}

void end_task(void) {
    if (hooked) emit_number("groups", groups);
}
