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

/* So that a bad pair can be traced to its line. */
void wmr_emit_at(const char *key, const char *value, int line);
#define wmr_emit(...) wmr_emit_at(__VA_ARGS__, __LINE__)

#endif
