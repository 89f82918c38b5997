/* Asks the kernel and the build what they are. */
#include "measure/machine.h"

#include "common/memory.h"
#include "common/text.h"

#include <gnu/libc-version.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The first value of a field in /proc/cpuinfo, to free; empty if there is none. */
static char *cpu_field(const char *field) {
    FILE *info = fopen("/proc/cpuinfo", "re");
    char line[256];
    char value[256] = "";
    while (info && !*value && fgets(line, sizeof line, info))
        if (strncmp(line, field, strlen(field)) == 0)
            sscanf(line + strlen(field), " : %255[^\n]", value);
    if (info)
        fclose(info);
    return checked(strdup(value));
}

/* Clouds give many generations of CPU one name, and Arm has none, so the numbers are added. */
static json_t *cpu_name(const char *architecture) {
    static const char *const fields[] = {"cpu family", "model", "CPU implementer", "CPU part"};
    char *model = cpu_field("model name");
    char *name = format_text("%s", *model ? model : architecture);
    free(model);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *value = cpu_field(fields[i]);
        char *longer = *value ? format_text("%s, %s %s", name,
                                            strrchr(fields[i], ' ') ? fields[i] + 4 : fields[i], value)
                              : format_text("%s", name);
        free(value);
        free(name);
        name = longer;
    }
    json_t *text = json_text(name);
    free(name);
    return text;
}

static json_t *file_system(const char *path) {
    char *real = realpath(path, NULL);
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    char type[64] = "unknown";
    size_t longest = 0;
    for (const struct mntent *mount = real && mounts ? getmntent(mounts) : NULL; mount;
         mount = getmntent(mounts)) {
        size_t length = strlen(mount->mnt_dir);
        if (length >= longest && strncmp(real, mount->mnt_dir, length) == 0 &&
            (length == 1 || real[length] == '/')) {
            longest = length;
            snprintf(type, sizeof type, "%s", mount->mnt_type);
        }
    }
    if (mounts)
        endmntent(mounts);
    free(real);
    return json_text(type);
}

json_t *describe_machine(const char *path) {
    struct utsname system;
    uname(&system);
    return checked(json_pack("{s:o,s:i,s:s+,s:o,s:s,s:s,s:s++,s:s}", "cpu", cpu_name(system.machine), "cpus",
                             (int)sysconf(_SC_NPROCESSORS_ONLN), "kernel", "Linux ", system.release,
                             "file_system", file_system(path), "compiler", BUILD_COMPILER, "build_type",
                             BUILD_TYPE, "libraries", BUILD_LIBRARIES, "glibc ", gnu_get_libc_version(),
                             "splitscan", splitscan_version()));
}

uint64_t default_data_size(void) {
    long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return cache > (long)(256 * MIB) ? 1024 * MIB : 512 * MIB;
}

char *current_commit(void) {
    const char *given = getenv("SPLITSCAN_COMMIT");
    if (given)
        return *given ? checked(strdup(given)) : NULL;
    FILE *git = popen("git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null", "re");
    if (!git)
        return NULL;
    char commit[80];
    int found = fscanf(git, "%79s", commit);
    pclose(git);
    return found == 1 ? checked(strdup(commit)) : NULL;
}
