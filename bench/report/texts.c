/* Keeps texts in one list, to free together. */
#include "report/texts.h"

static text_list kept_texts;

const char *kept(char *text) {
    return *APPEND(kept_texts.items, kept_texts.count) = text;
}

void free_kept_texts(void) {
    free_texts(&kept_texts);
}
