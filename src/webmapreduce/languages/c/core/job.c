/* What the job tells a program: its parameters, its side files, and the file that a record came from. */

static const char *source_name = "";

static const char *given(const char *prefix, const char *what, const char *name, const char *fallback) {
    char text[256]; /* far more than the longest name */
    snprintf(text, sizeof text, "%s%s", prefix, name);
    const char *value = getenv(text);
    if (value || fallback) return value ? value : fallback;
    snprintf(text, sizeof text, "this job has no %s named \"%.100s\"", what, name);
    wmr_fail("an error", text);
}

const char *wmr_param(const char *name, const char *fallback) {
    return given("WMR_PARAM_", "parameter", name, fallback);
}

const char *wmr_file(const char *name) {
    return given("WMR_FILE_", "side file", name, NULL);
}

const char *wmr_source(void) {
    return source_name;
}

/* The old name is not freed, because a program may keep it to see when the file changes. */
static void take_source(void) {
    source_name = strdup(take_line().data);
}
