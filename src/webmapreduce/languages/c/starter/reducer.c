#include <stdio.h>
#include <stdlib.h>
#include "wmr.h"

// Called once for each distinct key, with
// all of that key's values, as strings.
void reducer(char *key, wmr_handle values) {
    long total = 0;
    const char *value;
    while ((value = wmr_get_val(values))) {
        total += atol(value);
    }
    char text[32];
    sprintf(text, "%ld", total);
    wmr_emit(key, text);
}
