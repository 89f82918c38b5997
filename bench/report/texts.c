#include "common/memory.h"
#include "report/report.h"

static text_list kept_texts;

const char *kept(char *text) {
    return *APPEND(kept_texts.items, kept_texts.count) = text;
}

void free_kept_texts(void) {
    free_texts(&kept_texts);
}

const char *full_title(const report *content, const row_group *group) {
    const char *title = kept(group_title(group));
    return content->run_count > 1 ? TEXT("%s (%s)", title, group->run->label) : title;
}
