/* Building cases, and telling their features. */
#include "conformance/test_case.h"

#include "common/memory.h"

#include <jansson.h>

static const byte_string bom = BYTES("\xef\xbb\xbf");

reference_reader case_reference(const test_case *input) {
    return (reference_reader){.text = input->text,
                              .size = input->size,
                              .delimiter = input->delimiter.data,
                              .delimiter_length = input->delimiter.length};
}

size_t case_split_start(const test_case *input, size_t index) {
    if (index > input->cut_count)
        return input->size;
    return index ? input->cuts[index - 1] : 0;
}

static bool is_utf8(const test_case *input) {
    json_t *string = json_stringn(input->text, input->size);
    bool valid = string;
    json_decref(string);
    return valid;
}

static unsigned byte_features(const test_case *input) {
    unsigned features = input->size ? 0 : HAS_NO_BYTES;
    for (size_t at = 0; at < input->size; at++) {
        unsigned char byte = (unsigned char)input->text[at];
        if (input->size - at >= bom.length && memcmp(input->text + at, bom.data, bom.length) == 0) {
            features |= HAS_BOM;
            at += bom.length - 1;
        } else if (byte > 0x7f) {
            features |= HAS_UTF8;
        } else if (byte == ' ' || byte == '\t') {
            features |= HAS_WHITESPACE;
        } else if (byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\r')) {
            features |= HAS_BINARY;
        }
    }
    return features & HAS_UTF8 && !is_utf8(input) ? (features ^ HAS_UTF8) | HAS_BINARY : features;
}

static unsigned terminator_feature(const reference_record *record) {
    if (record->terminator_length == 2)
        return HAS_CR_LF;
    return record->value[record->length] == '\n' ? HAS_LF : HAS_LONE_CR;
}

static unsigned record_features(const test_case *input) {
    unsigned features = 0;
    size_t terminated = 0;
    reference_reader reference = case_reference(input);
    for (;;) {
        reference_record record;
        bool found = reference_next(&reference, &record);
        if (!found)
            return features | (terminated < input->size ? HAS_NO_FINAL_TERMINATOR : 0);
        features |= record.length == 0 ? HAS_EMPTY_RECORD : 0;
        features |= record.length > LONGEST_SHORT_RECORD ? HAS_LONG_RECORD : 0;
        if (record.terminator_length) {
            features |= input->delimiter.data ? 0 : terminator_feature(&record);
            terminated = reference.position;
        }
    }
}

static unsigned delimiter_features(byte_string delimiter) {
    for (size_t shift = 1; shift < delimiter.length; shift++)
        if (memcmp(delimiter.data, delimiter.data + shift, delimiter.length - shift) == 0)
            return HAS_DELIMITER | HAS_OVERLAP;
    return delimiter.data ? HAS_DELIMITER : 0;
}

unsigned case_features(const test_case *input) {
    return byte_features(input) | record_features(input) | delimiter_features(input->delimiter);
}

void case_append(test_case *input, byte_string bytes) {
    if (input->size + bytes.length >= input->capacity) {
        input->capacity = 2 * input->size + bytes.length + 1;
        input->text = checked(realloc(input->text, input->capacity));
    }
    if (bytes.length)
        memcpy(input->text + input->size, bytes.data, bytes.length);
    input->size += bytes.length;
}

test_case case_without(const test_case *input, size_t from, size_t count) {
    test_case copy = {.delimiter = input->delimiter};
    case_append(&copy, (byte_string){input->text, from});
    case_append(&copy, (byte_string){input->text + from + count, input->size - from - count});
    for (size_t i = 0; i < input->cut_count; i++) {
        size_t cut = input->cuts[i];
        cut -= cut > from ? MIN(cut - from, count) : 0;
        if (cut > case_split_start(&copy, copy.cut_count) && cut < copy.size)
            *APPEND(copy.cuts, copy.cut_count) = cut;
    }
    return copy;
}

test_case case_copy(const test_case *input) {
    return case_without(input, 0, 0);
}

void case_free(test_case *input) {
    free(input->text);
    free(input->cuts);
    *input = (test_case){0};
}
