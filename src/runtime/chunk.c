#include "runtime/chunk.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/gpu.h"
#include "runtime/call.h"

#include <stdlib.h>
#include <string.h>

enum { CODES_PER_TASK = 1 << 17, SLOTS_PER_MEMBER = 4 };

typedef struct chunk_member {
    slice letters;
    size_t offset; /* of its codes */
    bool target;
} chunk_member;

adiag_status chunk_begin(chunk *self, const call *owner, size_t expected, adiag_error *error)
{
    self->owner = owner;
    self->code_count = self->members.count = 0;
    size_t slots = 1;
    while (slots < SLOTS_PER_MEMBER * expected)
        slots *= 2;
    if (!self->recent.memory.data || slots > self->recent_mask + 1) {
        TRY(RESERVE(self->recent, slots, error));
        memset(self->recent.memory.data, 0, slots * sizeof(uint32_t));
        self->recent_mask = slots - 1;
    }
    return RESERVE(self->members, expected, error);
}

static size_t index_of(const chunk *self, bool target, slice letters)
{
    return (size_t)(letters.whole -
                    (target ? self->owner->batch.targets : self->owner->batch.queries));
}

/* Where the queries are the targets, the two sides share their slots and so their codes. */
static uint32_t *slot_of(const chunk *self, bool target, slice letters)
{
    const adiag_batch *batch = &self->owner->batch;
    size_t index = index_of(self, target, letters);
    if (letters.reverse)
        index += batch->target_count + batch->query_count;
    else if (!target && batch->queries != batch->targets)
        index += batch->target_count;
    index += (size_t)(letters.start * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return self->recent.at + (index & self->recent_mask);
}

/* Slots are never cleared, so the member that one names is compared with the slice. Two slices that
 * share a slot cost at worst a second encoding. */
static const chunk_member *find_member(const chunk *self, bool target, slice letters)
{
    const uint32_t number = *slot_of(self, target, letters);
    if (number >= self->members.count)
        return NULL;
    const slice *found = &self->members.at[number].letters;
    const bool same = found->whole == letters.whole && found->start == letters.start &&
                      found->length == letters.length && found->reverse == letters.reverse;
    return same ? &self->members.at[number] : NULL;
}

size_t chunk_growth(const chunk *self, bool target, slice letters)
{
    return find_member(self, target, letters) ? 0 : letters.length;
}

adiag_status chunk_add(chunk *self, bool target, slice letters, span *place, adiag_error *error)
{
    const chunk_member *found = find_member(self, target, letters);
    *place = (span){found ? found->offset : self->code_count, (int32_t)letters.length};
    if (found)
        return ADIAG_OK;
    *slot_of(self, target, letters) = (uint32_t)self->members.count;
    self->code_count += letters.length;
    return APPEND(self->members, ((chunk_member){letters, place->offset, target}), error);
}

typedef struct encoding {
    const chunk *chunk;
    const adiag_scoring *scoring;
    uint32_t highest_codes; /* atomic: a bit for each task's highest */
} encoding;

static const chunk_member *member_holding(const chunk *self, size_t offset)
{
    const chunk_member *low = self->members.at;
    for (size_t count = self->members.count; count > 1; count -= count / 2)
        low += low[count / 2].offset <= offset ? count / 2 : 0;
    return low;
}

static adiag_status refuse_letter(const encoding *work, size_t offset, adiag_error *error)
{
    const chunk_member *owner = member_holding(work->chunk, offset);
    const slice bad =
        slice_part(owner->letters, offset - owner->offset, offset - owner->offset + 1);
    const size_t index = index_of(work->chunk, owner->target, bad);
    const size_t place = on_circle(bad.start, bad.whole->length);
    const char letter = bad.whole->letters[place];
    const char *side = owner->target ? "target" : "query";
    const adiag_scoring_values *values = &work->scoring->values;
    const bool dna = values->alphabet == ADIAG_ALPHABET_DNA;
    if (canonical_letter(values->alphabet, letter))
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "%s %zu, letter %zu: %s has no scores for %s'%c' or %c", side, index + 1,
                    place + 1, values->matrix, bad.reverse ? "the complement of " : "", letter,
                    dna ? 'N' : 'X');
    if (letter >= ' ' && letter <= '~')
        return FAIL(error, ADIAG_ERROR_INPUT, "%s %zu, letter %zu: '%c' is not a %s letter", side,
                    index + 1, place + 1, letter, dna ? "DNA" : "protein");
    return FAIL(error, ADIAG_ERROR_INPUT, "%s %zu, letter %zu: byte 0x%02x is not a letter", side,
                index + 1, place + 1, (uint8_t)letter);
}

/* Writes the codes from `first` on, which may begin and end inside a member. */
static adiag_status encode_stretch(void *shared, void *to, size_t first, size_t bytes,
                                   adiag_error *error)
{
    encoding *work = shared;
    uint8_t *codes = to;
    uint8_t highest = 0;
    const chunk_member *next = member_holding(work->chunk, first);
    for (size_t at = 0; at < bytes; next++) {
        const size_t done = first + at - next->offset;
        const size_t count = MIN(next->letters.length - done, bytes - at);
        const uint8_t own =
            write_codes(work->chunk->owner->context->kernels, &work->scoring->alphabet,
                        slice_part(next->letters, done, done + count), codes + at);
        highest = MAX(highest, own);
        at += count;
    }
    if (highest == NOT_A_LETTER) {
        const uint8_t *bad = memchr(codes, NOT_A_LETTER, bytes);
        return refuse_letter(work, first + (size_t)(bad - codes), error);
    }
    __atomic_fetch_or(&work->highest_codes, 1U << highest, __ATOMIC_RELAXED);
    return ADIAG_OK;
}

/* Tasks share out the codes rather than the sequences, so one chromosome keeps all threads busy. */
static adiag_status encode_task(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker;
    const chunk *whole = ((const encoding *)shared)->chunk;
    const size_t first = task * CODES_PER_TASK;
    return encode_stretch(shared, whole->codes.at + first, first,
                          MIN(whole->code_count - first, CODES_PER_TASK), error);
}

static job job_of(const encoding *done, const uint8_t *codes)
{
    const call *owner = done->chunk->owner;
    return (job){.scheme = &done->scoring->scheme,
                 .codes = codes,
                 .code_count = done->chunk->code_count,
                 .codes_used = SCHEME_CODES - __builtin_clz(done->highest_codes),
                 .prune = !owner->context->options.no_pruning,
                 .monitor = owner->monitor};
}

adiag_status chunk_encode(chunk *self, const adiag_scoring *scoring, workers *pool, job *work,
                          adiag_error *error)
{
    const size_t bytes = self->code_count + CHUNK_READABLE_PAST_END;
    if (bytes > self->codes.memory.bytes) /* the margin spares the next chunk a new buffer */
        TRY(growable_renew(&self->codes.memory, bytes + bytes / 16, error));
    memset(self->codes.at + self->code_count, 0, CHUNK_READABLE_PAST_END);
    encoding all = {self, scoring, 1};
    TRY(workers_run(pool, DIVIDE_UP(self->code_count, CODES_PER_TASK), encode_task, &all, error));
    *work = job_of(&all, self->codes.at);
    return ADIAG_OK;
}

adiag_status chunk_encode_to_gpu(const chunk *self, const adiag_scoring *scoring, engine *gpu,
                                 job *work, adiag_error *error)
{
    encoding all = {self, scoring, 1};
    TRY(gpu_load_codes(gpu, self->code_count, encode_stretch, &all, error));
    *work = job_of(&all, NULL);
    return ADIAG_OK;
}

void chunk_free(chunk *self)
{
    free(self->members.at);
    free(self->codes.at);
    free(self->recent.at);
}
