/* The harness protocol, as the C and C++ interfaces use it. */
#ifndef WMR_CORE_H
#define WMR_CORE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A NUL follows the text. Text that is handed to a program is the program's to change. */
struct wmr_text {
    char *data;
    size_t size;
};

/* Each language's side supplies these. */
void wmr_program_begin(void);
void wmr_program_call(struct wmr_text key, struct wmr_text value); /* a reducer's value is empty */
void wmr_program_end(void);
void wmr_program_flush_log(void);

int wmr_has_value(void);
struct wmr_text wmr_next_value(void); /* its data is NULL after the last */
void wmr_send_pair(const char *key, size_t key_size, const char *value, size_t value_size, int line);
void wmr_count(const char *name, long long amount);
const char *wmr_param(const char *name, const char *fallback); /* with NULL, it is required */
const char *wmr_file(const char *name);
const char *wmr_source(void);
__attribute__((noreturn)) void wmr_fail(const char *type, const char *message);

#ifdef __cplusplus
}
#endif

#endif
