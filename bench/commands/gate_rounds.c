/* Pairs the two sides' rates, and decides when to stop. */
#include "commands/gate_rounds.h"

#include "commands/gate_side.h"
#include "common/messages.h"
#include "common/progress.h"

#include <sys/mman.h>
#include <unistd.h>

/* Rows are judged after this many rounds, then whenever the rounds have grown by half, and at the end.
 * Checked with `bench/calibrate gate` on a virtual machine with two cores of Zen 3. */
#define FIRST_LOOK 6

static size_t next_look(size_t round) {
    return round + round / 2;
}

/* The sides know the workload by its file's name. */
static char *name_for(const gate_group *group, const result_row *row) {
    subject_id id = id_of_row(row);
    id.dataset = group->work->name;
    return row_name(id);
}

/* Other work on the machine only ever slows a pass, so a process counts with its best one. */
static double best_rate(const result_row *row) {
    return quantile(row->rates, row->count, 1);
}

static void take_pairs(comparison *all, const gate_group *group, const run_results runs[2]) {
    bool same_answer = answer_matches(&runs[NEW].datasets[0].expected, &runs[OLD].datasets[0].expected, true);
    for (const result_row *was = runs[OLD].rows; was < runs[OLD].rows + runs[OLD].row_count; was++) {
        const result_row *is = results_row(&runs[NEW], id_of_row(was));
        char *name = name_for(group, was);
        bool is_absent = judge_absence(all, name, was, is);
        judged_row *row = comparison_row(all, name);
        if (!same_answer)
            set_verdict(row, VERDICT_WRONG, "the two builds find other records");
        else if (!is_absent && is_open(all, row))
            add_pair(row, best_rate(was), best_rate(is));
        free(name);
    }
    for (const result_row *is = runs[NEW].rows; is < runs[NEW].rows + runs[NEW].row_count; is++) {
        char *name = name_for(group, is);
        if (!results_row(&runs[OLD], id_of_row(is)))
            judge_absence(all, name, NULL, is);
        free(name);
    }
}

/* Later rounds check their passes against this run, which spares them the reference. */
static void keep_first_run(gate_group *group, run_results run) {
    group->first = run;
    group->answers = memfd_create("answers", 0);
    if (json_dumpfd(run.document, group->answers, JSON_COMPACT) != 0)
        die(STATUS_FAILURE, "cannot keep the answers in memory: %m");
}

/* False if the deadline came first. */
static bool run_pair(comparison *all, const gate_request *request, gate_group *group,
                     const text_list *backends, size_t round) {
    run_results runs[2] = {0};
    int first = round % 2 ? OLD : NEW; /* in turns, as going first may help or hurt */
    side_end end = run_side(request, first, group, backends, &runs[first]);
    if (end == SIDE_RAN)
        end = run_side(request, !first, group, backends, &runs[!first]);
    if (end == SIDE_RAN)
        take_pairs(all, group, runs);
    if (end == SIDE_LACKS_FORMAT) {
        group->is_new = true;
        set_verdict(comparison_row(all, group->work->name), VERDICT_ADDED, "the old build lacks its format");
    }
    if (end == SIDE_RAN && round == 1)
        keep_first_run(group, runs[OLD]);
    else
        results_free(&runs[OLD]);
    results_free(&runs[NEW]);
    return end != SIDE_LATE;
}

/* The list does not own its texts. */
static text_list open_subjects(comparison *all, const gate_group *group) {
    text_list subjects = {0};
    for (size_t i = 0; i < group->first.row_count; i++) {
        const result_row *row = &group->first.rows[i];
        char *name = name_for(group, row);
        if (is_open(all, comparison_row(all, name)))
            *APPEND(subjects.items, subjects.count) = row->subject;
        free(name);
    }
    return subjects;
}

static bool run_round(comparison *all, const gate_request *request, gate_group *groups, size_t count,
                      size_t round) {
    bool in_time = true;
    for (gate_group *group = groups; in_time && group < groups + count; group++) {
        text_list subjects = open_subjects(all, group);
        if (round == 1 || subjects.count)
            in_time =
                run_pair(all, request, group, round == 1 ? &request->chosen.backends : &subjects, round);
        free(subjects.items);
    }
    return in_time;
}

static size_t open_rows(const comparison *all) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        count += is_open(all, &all->rows[i]);
    return count;
}

static void judge_rows(comparison *all, size_t rounds) {
    size_t looks = 1;
    for (size_t round = FIRST_LOOK; round < rounds; round = next_look(round))
        looks++;
    for (size_t i = 0; i < all->count; i++)
        judge_pairs(all, &all->rows[i], looks);
}

bool run_rounds(comparison *all, const gate_request *request, gate_group *groups, size_t count) {
    bool in_time = true;
    for (size_t round = 1, look = FIRST_LOOK; in_time && round <= request->rounds; round++) {
        show_progress("round %zu of at most %zu; %zu rows are open", round, request->rounds, open_rows(all));
        in_time = run_round(all, request, groups, count, round);
        if (round < look)
            continue;
        judge_rows(all, request->rounds);
        if (has_surely_failed(all) || !open_rows(all))
            break;
        look = next_look(look);
    }
    judge_rows(all, request->rounds);
    for (gate_group *group = groups; group < groups + count; group++)
        if (group->answers < 0 && !group->is_new)
            set_verdict(comparison_row(all, group->work->name), VERDICT_UNDECIDED,
                        "its first round did not end in time");
    clear_progress();
    return in_time;
}
