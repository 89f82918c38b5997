/* Titles that tell runs apart. */
#include "report/report.h"

#include "report/figures.h"
#include "report/texts.h"

const char *full_title(const report *content, const row_group *group) {
    const char *title = kept(group_title(group));
    return content->run_count > 1 ? TEXT("%s (%s)", title, group->run->label) : title;
}
