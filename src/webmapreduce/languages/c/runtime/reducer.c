/* Linked into a reducer. */
#include "wmr_core.h"

struct wmr_group {
    char unused; /* a handle need only differ from NULL */
};

void reducer(char *key, struct wmr_group *values);

void wmr_program_call(struct wmr_text key, struct wmr_text value) {
    static struct wmr_group group;
    (void)value;
    reducer(key.data, &group);
}
