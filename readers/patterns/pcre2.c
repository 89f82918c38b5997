/* Patterns on PCRE2's JIT.
 *
 * PCRE2 backtracks, and its own limit counts only choices, each of which may run over the whole line. So a
 * match gets a small, fixed number of choices. One that needs more runs again in a second copy of the
 * pattern, which reports every step and how far it went, against an allowance that grows with the line. */
#include "../lazy_library.h"
#include "plugin/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#define CHOICES_FOR_SHORT_LINE 1000
#define CHOICES_FOR_LONG_LINE 32
#define LONG_LINE KIB
#define STEPS_FOR_ANY_LINE 10000
#define STEPS_FOR_EACH_BYTE 200
/* Each reader reserves this much address space, which batch systems limit. */
#define LARGEST_STACK (16 * MIB)
/* Logs hold bytes that are not valid UTF-8. */
#define FLAGS (PCRE2_ANCHORED | PCRE2_NEVER_UTF)

static struct {
    LAZY_POINTER(pcre2_code_free_8);
    LAZY_POINTER(pcre2_compile_8);
    LAZY_POINTER(pcre2_get_error_message_8);
    LAZY_POINTER(pcre2_jit_compile_8);
    LAZY_POINTER(pcre2_jit_match_8);
    LAZY_POINTER(pcre2_jit_stack_assign_8);
    LAZY_POINTER(pcre2_jit_stack_create_8);
    LAZY_POINTER(pcre2_jit_stack_free_8);
    LAZY_POINTER(pcre2_match_context_create_8);
    LAZY_POINTER(pcre2_match_context_free_8);
    LAZY_POINTER(pcre2_match_data_create_8);
    LAZY_POINTER(pcre2_match_data_free_8);
    LAZY_POINTER(pcre2_pattern_info_8);
    LAZY_POINTER(pcre2_set_callout_8);
    LAZY_POINTER(pcre2_set_match_limit_8);
    bool loaded;
} library;

static const lazy_function functions[] = {
    LAZY_FUNCTION(pcre2_code_free_8),
    LAZY_FUNCTION(pcre2_compile_8),
    LAZY_FUNCTION(pcre2_get_error_message_8),
    LAZY_FUNCTION(pcre2_jit_compile_8),
    LAZY_FUNCTION(pcre2_jit_match_8),
    LAZY_FUNCTION(pcre2_jit_stack_assign_8),
    LAZY_FUNCTION(pcre2_jit_stack_create_8),
    LAZY_FUNCTION(pcre2_jit_stack_free_8),
    LAZY_FUNCTION(pcre2_match_context_create_8),
    LAZY_FUNCTION(pcre2_match_context_free_8),
    LAZY_FUNCTION(pcre2_match_data_create_8),
    LAZY_FUNCTION(pcre2_match_data_free_8),
    LAZY_FUNCTION(pcre2_pattern_info_8),
    LAZY_FUNCTION(pcre2_set_callout_8),
    LAZY_FUNCTION(pcre2_set_match_limit_8),
};

typedef struct {
    pcre2_code *code;
    pcre2_match_context *context;
} pattern_copy;

struct compiled_pattern {
    pattern_copy quick;
    pattern_copy counted;
    pcre2_match_data *data;
    pcre2_jit_stack *stack;
    bool is_set_for_long_line;
    int64_t steps_left;
    size_t position;
};

static int count_step(pcre2_callout_block *step, void *context) {
    compiled_pattern *self = context;
    self->steps_left -= 1 + (int64_t)(step->current_position - MIN(self->position, step->current_position));
    self->position = step->current_position;
    return self->steps_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static int run(const compiled_pattern *self, const pattern_copy *copy, const uint8_t *line, size_t length,
               bool is_whole) {
    return library.pcre2_jit_match_8(copy->code, line, length, 0, is_whole ? 0 : PCRE2_PARTIAL_HARD,
                                     self->data, copy->context);
}

static void set_choices(compiled_pattern *self, bool for_long_line) {
    self->is_set_for_long_line = for_long_line;
    library.pcre2_set_match_limit_8(self->quick.context,
                                    for_long_line ? CHOICES_FOR_LONG_LINE : CHOICES_FOR_SHORT_LINE);
}

static match_outcome match(compiled_pattern *self, const uint8_t *line, size_t length, bool is_whole) {
    if (self->is_set_for_long_line != (length > LONG_LINE))
        set_choices(self, length > LONG_LINE);
    int result = run(self, &self->quick, line, length, is_whole);
    if (result < PCRE2_ERROR_PARTIAL) {
        self->steps_left = STEPS_FOR_ANY_LINE + STEPS_FOR_EACH_BYTE * (int64_t)length;
        self->position = 0;
        result = run(self, &self->counted, line, length, is_whole);
    }
    if (result >= PCRE2_ERROR_NOMATCH)
        return result >= 0 ? MATCH_YES : MATCH_NO;
    /* The whole line has the larger allowance. */
    return is_whole ? MATCH_TOO_COSTLY : MATCH_NEEDS_MORE;
}

static bool fail_with(int code, splitscan_status status, const char *pattern, splitscan_error *error) {
    PCRE2_UCHAR cause[256];
    library.pcre2_get_error_message_8(code, cause, sizeof cause);
    error_set(error, code == PCRE2_ERROR_HEAP_FAILED ? SPLITSCAN_ERROR_MEMORY : status,
              "cannot compile the record start '%s': %s", pattern, (const char *)cause);
    return false;
}

static size_t ask_about(const pattern_copy *copy, uint32_t what) {
    union {
        uint32_t number;
        size_t size;
    } answer = {.size = 0};
    library.pcre2_pattern_info_8(copy->code, what, &answer);
    return answer.size;
}

static bool compile_copy(pattern_copy *copy, const char *pattern, uint32_t flags, splitscan_error *error) {
    int code;
    size_t offset;
    copy->code =
        library.pcre2_compile_8((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, flags, &code, &offset, NULL);
    if (!copy->code)
        return fail_with(code, SPLITSCAN_ERROR_ARGUMENT, pattern, error);
    /* A failed comparison with a group takes time that no step reports. */
    if (ask_about(copy, PCRE2_INFO_BACKREFMAX))
        return FAIL(error, ARGUMENT, "the record start '%s' refers back to a group: write that part out",
                    pattern);
    code = library.pcre2_jit_compile_8(copy->code, PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
    if (code)
        return fail_with(code, SPLITSCAN_ERROR_UNAVAILABLE, pattern, error);
    if (!ask_about(copy, PCRE2_INFO_JITSIZE))
        return FAIL(error, ARGUMENT, "the record start '%s' turns the JIT off: leave that out", pattern);
    copy->context = library.pcre2_match_context_create_8(NULL);
    return copy->context || FAIL_MEMORY(error);
}

static bool prepare(compiled_pattern *self, const char *pattern, splitscan_error *error) {
    if (!compile_copy(&self->quick, pattern, FLAGS, error) ||
        !compile_copy(&self->counted, pattern, FLAGS | PCRE2_AUTO_CALLOUT, error))
        return false;
    self->data = library.pcre2_match_data_create_8(1, NULL);
    self->stack = library.pcre2_jit_stack_create_8(32 * KIB, LARGEST_STACK, NULL);
    if (!self->data || !self->stack)
        return FAIL_MEMORY(error);
    set_choices(self, false);
    library.pcre2_set_match_limit_8(self->counted.context, UINT32_MAX);
    library.pcre2_set_callout_8(self->counted.context, count_step, self);
    library.pcre2_jit_stack_assign_8(self->quick.context, NULL, self->stack);
    library.pcre2_jit_stack_assign_8(self->counted.context, NULL, self->stack);
    return true;
}

static void free_copy(pattern_copy *copy) {
    library.pcre2_code_free_8(copy->code);
    library.pcre2_match_context_free_8(copy->context);
}

static void destroy(compiled_pattern *self) {
    free_copy(&self->quick);
    free_copy(&self->counted);
    library.pcre2_match_data_free_8(self->data);
    library.pcre2_jit_stack_free_8(self->stack);
    free(self);
}

static compiled_pattern *compile(const char *pattern, splitscan_error *error) {
    if (!load_library("libpcre2-8.so.0", functions, COUNT_OF(functions), &library.loaded, error))
        return NULL;
    compiled_pattern *self = allocate(1, sizeof *self, error);
    if (!self || prepare(self, pattern, error))
        return self;
    destroy(self);
    return NULL;
}

const pattern_engine pcre2_engine = {compile, destroy, match};
