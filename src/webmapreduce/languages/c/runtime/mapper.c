/* Linked into a mapper. */
#include "wmr_core.h"

void mapper(char *key, char *value);

void wmr_program_call(struct wmr_text key, struct wmr_text value) {
    mapper(key.data, value.data);
}
