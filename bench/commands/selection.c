/* Turns --dataset, --size and paths into workloads. */
#include "commands/selection.h"

#include "common/arguments.h"
#include "common/messages.h"
#include "common/text.h"
#include "subjects/backends.h"
#include "workload/data_files.h"
#include "workload/read_arguments.h"

#include <stdlib.h>
#include <string.h>

/* Decoding is slower than scanning by more than this, and compressing far more so. */
#define COMPRESSED_SIZE_DIVISOR 8

enum {
    OPTION_BACKEND = 0x800,
    OPTION_DATASET,
    OPTION_SIZE,
    OPTION_DATA_DIR,
    OPTION_ALL
};

static void add_once(text_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return;
    *APPEND(list->items, list->count) = text;
}

static void add_size(selection *chosen, uint64_t size) {
    for (size_t i = 0; i < chosen->size_count; i++)
        if (chosen->sizes[i] == size)
            return;
    *APPEND(chosen->sizes, chosen->size_count) = size;
}

/* What a name after --dataset stands for. */
typedef struct {
    const program_set *programs; /* NULL for a dataset that the library reads */
    const dataset *data;         /* NULL for programs */
    const compression *form;     /* NULL for plain text */
} dataset_choice;

static dataset_choice parse_dataset(const char *name) {
    const program_set *programs = program_set_find(name);
    if (programs)
        return (dataset_choice){.programs = programs, .form = programs->form};
    const char *suffix = strchrnul(name, '.');
    const compression *form = compression_find(suffix);
    if (*suffix && !form)
        die(STATUS_USAGE, "unknown suffix in the dataset '%s': `splitscan-bench run --help` lists them",
            name);
    char *plain_name = checked(strndup(name, (size_t)(suffix - name)));
    const dataset *data = dataset_named(plain_name);
    free(plain_name);
    return (dataset_choice){.data = data, .form = form};
}

static void check_selection(const selection *chosen) {
    if (has_inputs(&chosen->inputs) && (chosen->dataset_names.count || chosen->size_count))
        die(STATUS_USAGE, "--dataset and --size are for generated data: leave them out, or the paths");
    char *options = record_options_text(&chosen->inputs.options);
    if (!has_inputs(&chosen->inputs) && *options)
        die(STATUS_USAGE,
            "%s: a dataset has options of its own, so this is for your own files: give their paths", options);
    free(options);
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    selection *chosen = state->input;
    splitscan_backend_info info;
    splitscan_error error;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &chosen->inputs;
    } else if (key == OPTION_BACKEND) {
        probe_backend(argument, &info, &error);
        add_once(&chosen->backends, argument);
    } else if (key == OPTION_DATASET) {
        parse_dataset(argument);
        add_once(&chosen->dataset_names, argument);
    } else if (key == OPTION_SIZE) {
        add_size(chosen, parse_size("--size", argument, 1, INT64_MAX));
    } else if (key == OPTION_DATA_DIR) {
        chosen->data_dir = argument;
    } else if (key == OPTION_ALL) {
        chosen->all = true;
    } else if (key == ARGP_KEY_END) {
        check_selection(chosen);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp selection_parser = {
    (const struct argp_option[]){
        {.doc = "What to measure:", .group = 5},
        {"backend", OPTION_BACKEND, "NAME", .doc = "See `splitscan backends` (repeatable)"},
        {"dataset", OPTION_DATASET, "NAME",
         .doc =
             "See `splitscan-bench gen --help`; add .gz, .bgzf.gz, .zst, .frames.zst or .bz2 to have it compressed (repeatable)"},
        {"size", OPTION_SIZE, "SIZE", .doc = "Of each generated dataset (repeatable)"},
        {"data-dir", OPTION_DATA_DIR, "DIR",
         .doc = "Where generated data is kept, and so the device under test "
                "(default: ~/.cache/splitscan/data)"},
        {"all", OPTION_ALL, .doc = "Every dataset and every backend"},
        {0},
    },
    parse_option, .children = (const struct argp_child[]){{.argp = &input_parser}, {0}}};

char *name_of_inputs(const input_request *inputs) {
    char *path = checked(strdup(inputs->path_list ? inputs->path_list : inputs->paths.items[0]));
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    char *name = printable(*basename(path) ? basename(path) : "files");
    free(path);
    if (inputs->paths.count < 2)
        return name;
    char *longer = format_text("%s and %zu more", name, inputs->paths.count - 1);
    free(name);
    return longer;
}

/* Only a dataset that was asked for by name ends the run. */
static bool can_compress(const selection *chosen, const char *name, const compression *form) {
    char *problem = compression_problem(form);
    if (!problem)
        return true;
    if (chosen->dataset_names.count)
        die(STATUS_FAILURE, "%s: %s", name, problem);
    complain("%s is left out: %s", name, problem);
    free(problem);
    return false;
}

static void add_dataset(workload_list *list, const selection *chosen, const char *folder, const char *name,
                        uint64_t default_size) {
    dataset_choice choice = parse_dataset(name);
    if (choice.form && !can_compress(chosen, name, choice.form))
        return;
    if (choice.programs) {
        workload *work =
            program_set_workload(choice.programs, folder, chosen->size_count ? chosen->sizes[0] : 0);
        *APPEND(list->items, list->count) = (chosen_workload){work, choice.programs};
        return;
    }
    if (choice.form)
        default_size /= COMPRESSED_SIZE_DIVISOR;
    for (size_t i = 0; i < MAX(chosen->size_count, 1); i++) {
        uint64_t size = chosen->size_count ? chosen->sizes[i] : default_size;
        char *size_text = format_size(size);
        char *label =
            chosen->size_count > 1 ? format_text("%s@%s", name, size_text) : format_text("%s", name);
        char *path = data_file(folder, choice.data, size, choice.form);
        workload *work = workload_of_dataset(label, choice.data, path, chosen->inputs.options);
        APPEND(list->items, list->count)->work = work;
        free(size_text);
    }
}

static text_list usual_datasets(bool all, bool for_run) {
    text_list names = {0};
    for (const dataset *data = datasets; data->name; data++)
        if (all || data->kind == DATASET_STANDARD)
            add_once(&names, data->name);
    if (!for_run)
        return names;
    add_once(&names, "log.gz");
    add_once(&names, "log.zst");
    for (const program_set *programs = program_sets; all && programs->name; programs++)
        add_once(&names, programs->name);
    return names;
}

workload_list select_workloads(const selection *chosen, uint64_t default_size, bool for_run) {
    workload_list list = {0};
    const input_request *inputs = &chosen->inputs;
    if (has_inputs(inputs)) {
        workload *work = workload_new(name_of_inputs(inputs), &inputs->options, plan_inputs(inputs));
        APPEND(list.items, list.count)->work = work;
        return list;
    }
    char *folder = data_folder(chosen->data_dir);
    text_list usual = usual_datasets(chosen->all, for_run);
    const text_list *names = chosen->dataset_names.count ? &chosen->dataset_names : &usual;
    for (size_t i = 0; i < names->count; i++)
        add_dataset(&list, chosen, folder, names->items[i], default_size);
    free(usual.items);
    free(folder);
    return list;
}

void workloads_free(workload_list *list) {
    for (size_t i = 0; i < list->count; i++)
        workload_free(list->items[i].work);
    free(list->items);
}
