/* Counters, summed here between one report and the next. */

enum { MOST_COUNTERS = 128, NAME_BYTES = 1000 };

static struct {
    char name[NAME_BYTES + 1];
    long long amount;
} counters[MOST_COUNTERS];
static int counters_used;

static void flush_counters(void) {
    for (int i = 0; i < counters_used; i++) {
        char row[NAME_BYTES + 32];
        int size = sprintf(row, "%lld\t%.*s", counters[i].amount, NAME_BYTES, counters[i].name);
        for (char *line_break = row; (line_break = strchr(line_break, '\n'));) *line_break = ' ';
        row[size++] = '\n';
        send_frame("counters", 0, row, size);
    }
    counters_used = 0;
}

void wmr_count(const char *name, long long amount) {
    for (int i = 0; i < counters_used; i++) {
        if (strncmp(counters[i].name, name, NAME_BYTES) == 0) {
            counters[i].amount += amount;
            return;
        }
    }
    if (counters_used == MOST_COUNTERS) flush_counters();
    strncpy(counters[counters_used].name, name, NAME_BYTES);
    counters[counters_used++].amount = amount;
}
