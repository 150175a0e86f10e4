#include <time.h>
#include <unistd.h>
#include "wmr.h"

static long records;
static int hooked;
static char *volatile hoard;
static int *volatile nowhere;

void begin_task(void) { wmr_count("tasks begun", 1); }

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

void mapper(char *key, char *value) {
    records++;
    if (!strcmp(key, "!words")) {
        for (char *word; (word = strsep(&value, " "));) wmr_emit(word, "1");
    } else if (!strcmp(key, "!print")) {
        printf("out %s\n", value);
        fputs("err\n", stderr);
    } else if (!strcmp(key, "!raise")) {
        *nowhere = 1;
    } else if (!strcmp(key, "!exit")) {
        exit(0);
    } else if (!strcmp(key, "!break")) {
        wmr_emit("k", "up\ndown");
    } else if (!strcmp(key, "!tab")) {
        wmr_emit("a\tb", "v");
    } else if (!strcmp(key, "!count")) {
        wmr_count(value, 2);
    } else if (!strcmp(key, "!param")) {
        wmr_emit(value, wmr_param(value, "none"));
    } else if (!strcmp(key, "!source")) {
        wmr_emit("source", wmr_source());
    } else if (!strcmp(key, "!file")) {
        char line[1000];
        FILE *in = fopen(wmr_file(value), "r");
        wmr_emit(value, strtok(fgets(line, sizeof line, in), "\n"));
        fclose(in);
    } else if (!strcmp(key, "!hooks")) {
        hooked = 1;
    } else if (!strcmp(key, "!wide")) {
        wmr_emit("wide", memset(calloc(atol(value) + 1, 1), 'x', atol(value)));
    } else if (!strcmp(key, "!repeat")) {
        for (long left = atol(value); left; left--) wmr_emit("size", "v");
    } else if (!strcmp(key, "!busy")) {
        for (double end = milliseconds() + atol(value); milliseconds() < end;) {}
    } else if (!strcmp(key, "!sleep")) {
        sleep(600);
    } else if (!strcmp(key, "!hog")) {
        for (;;) hoard = memset(malloc(100000), 'x', 100000);
    } else if (!strcmp(key, "!flood")) {
        for (;;) wmr_emit("k", "a value of some length");
    } else if (!strcmp(key, "!shout")) {
        for (;;) puts("a line of some length");
    } else if (!strcmp(key, "!spin")) {
        for (;;) {}
    } else {
        wmr_emit(key, value);
    }
}

void end_task(void) {
    char text[32];
    sprintf(text, "%ld", records);
    if (hooked) wmr_emit("records", text);
}
