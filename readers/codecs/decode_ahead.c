/* Guessing the parts ahead of a stream decoder, and taking those that it arrives at. */
#include "decode_ahead.h"

#include "read/input.h"

/* Small units are grouped up to about this much text. Tuned on BGZF with two threads of a Zen 3. */
#define WANTED_TEXT (768 * KIB)
#define SMALLEST_PART (16 * KIB)
#define LARGEST_PART ((int64_t)(24 * MIB))
#define USUAL_EXPANSION 4.0

static part_outcome run_steps(stream_decoder *decoder, decoded_part *part) {
    buffer text = part->output->memory;
    decode_step step = {part->bytes, part->bytes + part->size, text.data, text.data + text.capacity};
    decoder->has_all_input = true;
    splitscan_error error;
    while (step.in < step.in_end || !decoder->at_unit_start) {
        decode_step before = step;
        bool was_at_start = decoder->at_unit_start;
        decoder->output_size = 1;
        decoder->wanted = 1;
        if (!decoder->step(decoder, &step, &error))
            return error.status == SPLITSCAN_ERROR_MEMORY ? PART_OUT_OF_MEMORY : PART_INVALID;
        if (step.in == before.in && step.out == before.out && was_at_start == decoder->at_unit_start)
            return (size_t)(step.out_end - step.out) < decoder->output_size ? PART_NEEDS_ROOM : PART_INVALID;
    }
    part->output->length = (size_t)(step.out - text.data);
    return PART_DECODED;
}

static part_outcome decode_by_steps(decoded_part *part, buffer *scratch) {
    (void)scratch;
    splitscan_error error;
    stream_decoder *decoder = ((const part_rules *)part->format)->create_at_unit(part->context, &error);
    if (!decoder)
        return PART_OUT_OF_MEMORY;
    decoder->at_unit_start = true;
    decoder->context = part->context;
    part_outcome outcome = run_steps(decoder, part);
    decoder->stream.destroy(&decoder->stream);
    return outcome;
}

/* Doubles what is in view from `start` on, but never waits for a pipe. */
static bool view_more(stream_decoder *decoder, int64_t start, splitscan_error *error) {
    byte_cursor *compressed = decoder->compressed;
    int64_t until = MIN(compressed->end + MAX(compressed->end - start, 1), start + LARGEST_PART);
    while (compressed->end < until && !compressed->at_end && input_is_ready(decoder->guesses.input))
        if (!cursor_extend(compressed, MAX(decoder->position - MAX_STEP_BACK, compressed->start), error))
            return false;
    return true;
}

/* Moves the part's end over units until it is large enough, or no more are found. */
static bool find_end(stream_decoder *decoder, decoded_part *part, size_t *room, splitscan_error *error) {
    const byte_cursor *compressed = decoder->compressed;
    int64_t least =
        part->start + (int64_t)MAX((double)WANTED_TEXT / decoder->guesses.expansion, (double)SMALLEST_PART);
    while (part->end < least && *room < WANTED_TEXT) {
        int64_t in_view = compressed->end;
        size_t length = (size_t)(MIN(in_view, part->start + LARGEST_PART) - part->end);
        size_t unit_room = 0;
        size_t size =
            length ? decoder->guesses.rules->measure(decoder->context, cursor_at(compressed, part->end),
                                                     length, (size_t)(least - part->end), &unit_room)
                   : 1;
        bool was_at_end = compressed->at_end;
        if (size > length && !view_more(decoder, part->start, error))
            return false;
        if (size > length && (compressed->end > in_view || compressed->at_end != was_at_end))
            continue;
        /* A search for the next unit finds none after the last. */
        if (size > length)
            size = compressed->at_end && part->end + (int64_t)length == in_view ? length : 0;
        if (size == 0)
            break;
        part->end += (int64_t)size;
        *room += unit_room;
    }
    return true;
}

/* Sets *is_queued unless there is no part to be found, or no room for it. */
static bool guess_part(stream_decoder *decoder, int64_t start, bool *is_queued, splitscan_error *error) {
    part_guesses *guesses = &decoder->guesses;
    const part_rules *rules = guesses->rules;
    decoded_part part = {.decode = rules->decode ? rules->decode : decode_by_steps,
                         .format = rules,
                         .context = decoder->context,
                         .start = start,
                         .end = start};
    size_t room = 0;
    if (!find_end(decoder, &part, &room, error))
        return false;
    size_t size = (size_t)(part.end - start);
    bool stays_in_place = decoder->compressed->window.lasting;
    room = room ? room : (size_t)(1.25 * guesses->expansion * (double)size);
    *is_queued = size > 0 && room <= MAX_PART_TEXT &&
                 part_prepare(guesses->chain, &part, stays_in_place ? 0 : size, room, false, error);
    if (!*is_queued) {
        /* Looking again would cost as much, until the decoder has come that far. */
        guesses->resume_at = MAX(part.end, start + 1);
        guesses->expansion = MIN(guesses->expansion, 4 * USUAL_EXPANSION);
        return true;
    }
    const uint8_t *bytes = cursor_at(decoder->compressed, start);
    part.bytes = stays_in_place ? bytes : memcpy(part.input->memory.data, bytes, size);
    part.size = size;
    parts_post(guesses->chain, &part);
    return true;
}

static bool guess_ahead(stream_decoder *decoder, splitscan_error *error) {
    part_guesses *guesses = &decoder->guesses;
    /* The bytes of the queued parts stay in view, in case the decoder must go through them itself. */
    int64_t furthest = decoder->position + (int64_t)(guesses->chain->thread->budget->limit / 4);
    size_t wanted = parts_wanted(guesses->chain);
    for (bool is_queued = true; is_queued && !parts_are_enough(guesses->chain, wanted);) {
        int64_t start = MAX(parts_end(guesses->chain), decoder->position);
        if (start < guesses->resume_at || start > furthest)
            break;
        if (!guess_part(decoder, start, &is_queued, error))
            return false;
    }
    return true;
}

static bool open_chain(stream_decoder *decoder, splitscan_error *error) {
    part_guesses *guesses = &decoder->guesses;
    if (!guesses->chain)
        guesses->chain = allocate(1, sizeof *guesses->chain, error);
    if (!guesses->chain)
        return false;
    guesses->chain->thread = decoder->claim->owner;
    if (guesses->expansion == 0)
        guesses->expansion = MAX((double)decoder->text_size / (double)decoder->position, USUAL_EXPANSION);
    return true;
}

bool take_part(stream_decoder *decoder, bool *is_taken, splitscan_error *error) {
    part_guesses *guesses = &decoder->guesses;
    *is_taken = false;
    /* Most files are one unit. Looking for another pays only once one has ended, and was small enough. */
    bool is_promising = decoder->position > 0 && decoder->position - guesses->last_start <= LARGEST_PART;
    guesses->last_start = decoder->position;
    if (!guesses->rules || !guesses->input || !decoder->claim->owner->budget || !is_promising)
        return true;
    if (!open_chain(decoder, error) || !guess_ahead(decoder, error))
        return false;
    decoded_part part;
    if (!parts_take(guesses->chain, decoder->position, &part))
        return true;
    *is_taken = part.outcome == PART_DECODED;
    bool fine = !*is_taken || !guesses->rules->absorb || guesses->rules->absorb(decoder, &part, error);
    if (*is_taken) {
        text_block *used = decoder->output;
        decoder->output = part.output;
        part.output = used;
        decoder->position = guesses->last_start = part.end;
        guesses->expansion = MAX((double)decoder->output->length / (double)(part.end - part.start), 1.0);
    } else {
        guesses->resume_at = MAX(guesses->resume_at, part.end);
    }
    part_release(&part);
    return fine;
}
