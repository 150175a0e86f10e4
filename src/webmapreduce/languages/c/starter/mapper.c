#include <string.h>
#include "wmr.h"

// Called once for each line of the input.
// A line with no tab arrives as the key.
void mapper(char *key, char *value) {
    char *word = strtok(key, " ");
    while (word != NULL) {
        wmr_emit(word, "1");
        word = strtok(NULL, " ");
    }
}
