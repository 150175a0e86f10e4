/* What a student's C program sees. */
#ifndef WMR_H
#define WMR_H

/* Programs call these without their headers, which would cut a returned pointer down to an int. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct wmr_group *wmr_handle;

/* The next value, or NULL after the last. It is valid until the next call. */
const char *wmr_get_val(wmr_handle values);
void wmr_emit(const char *key, const char *value);
void wmr_count(const char *name, long long amount);

/* These strings last for the task. With a fallback of NULL, a missing parameter fails the job. */
const char *wmr_param(const char *name, const char *fallback);
const char *wmr_file(const char *name);
const char *wmr_source(void);

/* So that a bad pair can be traced to its line. */
void wmr_emit_at(const char *key, const char *value, int line);
#define wmr_emit(key, value) wmr_emit_at(WMR_TEXT(key), WMR_TEXT(value), __LINE__)

/* A number given where a string belongs is printed, where it would otherwise be followed as a pointer. */
const char *wmr_letter(char letter, char *room);
const char *wmr_signed(long long number, char *room);
const char *wmr_unsigned(unsigned long long number, char *room);
const char *wmr_real(double number, char *room);
static inline const char *wmr_string(const char *text, char *room) { return text; }
#define WMR_TEXT(x)                                                                                  \
    _Generic((x), char: wmr_letter, _Bool: wmr_signed, short: wmr_signed, int: wmr_signed,           \
             long: wmr_signed, long long: wmr_signed, unsigned char: wmr_unsigned,                   \
             unsigned short: wmr_unsigned, unsigned: wmr_unsigned, unsigned long: wmr_unsigned,      \
             unsigned long long: wmr_unsigned, float: wmr_real, double: wmr_real,                    \
             default: wmr_string)((x), (char[24]){0})

#endif
