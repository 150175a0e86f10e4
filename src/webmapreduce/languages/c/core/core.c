/* The core is one unit, so that its inner names can be static and never clash with a student's. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "wmr_core.h"

/* Each part uses only those above it. */
#include "memory.c"
#include "frames.c"
#include "counters.c"
#include "blocks.c"
#include "groups.c"
#include "job.c"
#include "harness.c"
