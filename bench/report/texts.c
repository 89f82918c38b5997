/* Keeps texts in one list, to free together. */
#include "report/texts.h"

static text_list kept_texts;

const char *kept(char *text) {
    return *APPEND(kept_texts.items, kept_texts.count) = text;
}

void free_kept_texts(void) {
    free_texts(&kept_texts);
}

const char *size_text(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    return TEXT("%.4g %s", size, units[unit]);
}
