/* Loading a library with dlopen(). */
#include "lazy_library.h"

#include "support/process_lock.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* The Python wheel carries the libraries under names of its own. */
#ifndef LIBRARY_PREFIX
#define LIBRARY_PREFIX ""
#endif

static bool fill_slots(const char *file, const lazy_function *functions, size_t count,
                       splitscan_error *error) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, LIBRARY_PREFIX "%s", file);
    void *found = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    void *handle = found;
    for (size_t i = 0; found && i < count; i++) {
        found = dlsym(handle, functions[i].name);
        memcpy(functions[i].slot, &found, sizeof found);
    }
    return found || FAIL(error, UNAVAILABLE, "cannot load %s", dlerror());
}

bool load_library(const char *file, const lazy_function *functions, size_t count, bool *loaded,
                  splitscan_error *error) {
    process_lock();
    if (!*loaded)
        *loaded = fill_slots(file, functions, count, error);
    bool ready = *loaded;
    process_unlock();
    return ready;
}
