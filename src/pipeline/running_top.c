#include "pipeline/running_top.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* One allocation: a target as a block of one record, and its bytes. */
typedef struct target_copy {
    sequence_block block;
    adiag_sequence sequence;
    const char *name, *description, *unmasked;
    char bytes[];
} target_copy;

static adiag_status copy_target(running_top *self, row_side side, adiag_error *error)
{
    TRY(RESERVE(self->targets, self->target_count + 1, error));
    TRY(RESERVE(self->sequences, self->target_count + 1, error));
    const sequence_block *piece = side.block;
    const char *description = piece->descriptions ? piece->descriptions[side.index] : "";
    const size_t length = side.sequence.length, unmasked = piece->unmasked ? length : 0;
    target_copy *copy =
        malloc(sizeof(*copy) + strlen(side.name) + strlen(description) + 2 + length + unmasked);
    if (!copy)
        return OUT_OF_MEMORY(error);
    char *after_name = stpcpy(copy->bytes, side.name) + 1;
    char *letters = stpcpy(after_name, description) + 1;
    copy->description = after_name;
    copy->unmasked = letters + length;
    if (length > 0)
        memcpy(letters, side.sequence.letters, length);
    if (unmasked > 0)
        memcpy(letters + length, piece->unmasked[side.index], length);
    copy->name = copy->bytes;
    copy->sequence = (adiag_sequence){letters, length};
    copy->block = (sequence_block){.count = 1,
                                   .sequences = &copy->sequence,
                                   .names = &copy->name,
                                   .descriptions = &copy->description,
                                   .unmasked = piece->unmasked ? &copy->unmasked : NULL};
    side.name = copy->name;
    side.sequence = copy->sequence;
    side.block = &copy->block;
    side.index = 0;
    self->sequences.at[self->target_count] = side.sequence;
    self->targets.at[self->target_count++] = (kept_target){side, copy};
    return ADIAG_OK;
}

/* For each of `count` targets, 1 if a hit from `first` on names it, and else 0. */
static size_t *mark_targets(const running_top *self, size_t first, size_t count, adiag_error *error)
{
    size_t *marks = allocate_zeroed(count, sizeof(*marks), error);
    for (size_t i = first; marks && i < self->hit_count; i++)
        marks[self->hits.at[i].target] = 1;
    return marks;
}

static void renumber_targets(running_top *self, size_t first, const size_t *places)
{
    for (size_t i = first; i < self->hit_count; i++)
        self->hits.at[i].target = places[self->hits.at[i].target];
}

/* Must order as adiag_search does, or a database in pieces would give other rows. */
static int by_rank(const void *left, const void *right)
{
    const adiag_alignment *one = left, *other = right;
    if (one->query != other->query)
        return one->query < other->query ? -1 : 1;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->target < other->target ? -1 : 1;
}

static adiag_status drop_unnamed_targets(running_top *self, adiag_error *error)
{
    size_t *places = mark_targets(self, 0, self->target_count, error);
    if (!places)
        return ADIAG_ERROR_MEMORY;
    size_t kept = 0;
    for (size_t i = 0; i < self->target_count; i++) {
        if (!places[i]) {
            free(self->targets.at[i].copy);
            continue;
        }
        self->targets.at[kept] = self->targets.at[i];
        self->sequences.at[kept] = self->sequences.at[i];
        places[i] = kept++;
    }
    self->target_count = kept;
    renumber_targets(self, 0, places);
    free(places);
    return ADIAG_OK;
}

adiag_status running_top_rank(running_top *self, adiag_error *error)
{
    if (self->hit_count == self->ranked_count)
        return ADIAG_OK;
    adiag_alignment *hits = self->hits.at;
    qsort(hits, self->hit_count, sizeof(*hits), by_rank);
    size_t kept = 0;
    for (size_t i = 0; i < self->hit_count; i++)
        if (kept < self->limit || hits[kept - self->limit].query != hits[i].query)
            hits[kept++] = hits[i];
    self->cut |= kept < self->hit_count;
    self->hit_count = self->ranked_count = kept;
    return drop_unnamed_targets(self, error);
}

adiag_status running_top_add(running_top *self, const adiag_results *found,
                             const sequence_block *piece, adiag_error *error)
{
    const size_t first = self->hit_count, count = adiag_results_count(found);
    TRY(RESERVE(self->hits, first + count, error));
    for (size_t i = 0; i < count; i++) {
        const adiag_alignment *hit = adiag_results_get(found, i);
        self->hits.at[self->hit_count++] = (adiag_alignment){.query = hit->query,
                                                             .target = hit->target,
                                                             .score = hit->score,
                                                             .reverse = hit->reverse};
    }
    self->cut |= adiag_results_were_cut(found);

    size_t *places = mark_targets(self, first, piece->count, error);
    adiag_status status = places ? ADIAG_OK : ADIAG_ERROR_MEMORY;
    for (size_t i = 0; status == ADIAG_OK && i < piece->count; i++)
        if (places[i]) {
            places[i] = self->target_count;
            status = copy_target(self, row_side_of(piece, i), error);
        }
    if (status == ADIAG_OK)
        renumber_targets(self, first, places);
    free(places);
    TRY(status);
    /* Ranking after every piece would take time quadratic in their number. */
    return self->hit_count >= 2 * self->ranked_count ? running_top_rank(self, error) : ADIAG_OK;
}

void running_top_free(running_top *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->target_count; i++)
        free(self->targets.at[i].copy);
    free(self->targets.at);
    free(self->sequences.at);
    free(self->hits.at);
    free(self);
}
