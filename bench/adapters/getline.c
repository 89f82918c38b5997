/* C's getline(), and getdelim() for a delimiter of one byte, as a reader for splitscan-bench. */
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void print_record(uint64_t key, const char *value, size_t length) {
    printf("%" PRIu64 "\t", key);
    for (size_t i = 0; i < length; i++) {
        putchar_unlocked("0123456789abcdef"[(unsigned char)value[i] >> 4]);
        putchar_unlocked("0123456789abcdef"[value[i] & 15]);
    }
    putchar('\n');
}

static void read_records(FILE *file, const char *hex_delimiter, bool list) {
    char terminator = (char)(*hex_delimiter ? strtol(hex_delimiter, NULL, 16) : '\n');
    uint64_t records = 0, key = 0, key_sum = 0, length_sum = 0;
    char *line = NULL;
    size_t capacity = 0;
    for (;;) {
        ssize_t size = getdelim(&line, &capacity, (unsigned char)terminator, file);
        if (size <= 0)
            break;
        size_t length = (size_t)size;
        if (line[length - 1] == terminator)
            length -= !*hex_delimiter && length > 1 && line[length - 2] == '\r' ? 2 : 1;
        if (list)
            print_record(key, line, length);
        records++;
        key_sum += key;
        length_sum += length;
        key += (size_t)size;
    }
    if (!feof(file))
        printf("error %s\n", strerror(errno));
    else if (list)
        puts("end");
    else
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", records, key_sum, length_sum);
    free(line);
}

static void answer(char *request) {
    static char buffer[128 * 1024];
    const char *verb = strsep(&request, "\t");
    long long start = strtoll(strsep(&request, "\t"), NULL, 10);
    long long length = strtoll(strsep(&request, "\t"), NULL, 10);
    const char *hex_delimiter = strsep(&request, "\t");
    FILE *file = fopen(strsep(&request, "\n"), "r");
    if (!file) {
        printf("error %s\n", strerror(errno));
        return;
    }
    struct stat status;
    fstat(fileno(file), &status);
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    if (start > 0 || length < status.st_size || strlen(hex_delimiter) > 2)
        puts("unsupported");
    else
        read_records(file, hex_delimiter, strcmp(verb, "list") == 0);
    fclose(file);
}

int main(void) {
    static char request[16 * 1024];
    while (fgets(request, sizeof request, stdin)) {
        answer(request);
        fflush(stdout);
    }
    return 0;
}
