#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *line = NULL, *word = NULL;
    size_t capacity = 0;
    long total = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        char *tab = strchr(line, '\t');
        *tab = '\0';
        if (!word || strcmp(word, line) != 0) {
            if (word) printf("%s\t%ld\n", word, total);
            free(word);
            word = strdup(line);
            total = 0;
        }
        total += atol(tab + 1);
    }
    if (word) printf("%s\t%ld\n", word, total);
    return 0;
}
