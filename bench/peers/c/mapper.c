#include <stdio.h>
#include <string.h>

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) {
            fputs(word, stdout);
            fputs("\t1\n", stdout);
        }
    }
    return 0;
}
