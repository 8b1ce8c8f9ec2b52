#include "pipeline/running_top.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* While merging, the piece's targets are numbered after those of the old hits. */
static void merge_hits(running_top *merged, const running_top *old, const adiag_results *found,
                       size_t top)
{
    const size_t found_count = adiag_results_count(found);
    size_t i = 0, j = 0, query = 0, kept = 0;
    while (i < old->hit_count || j < found_count) {
        const adiag_alignment *fresh = j < found_count ? adiag_results_get(found, j) : NULL;
        const adiag_alignment *known = i < old->hit_count ? &old->hits[i] : NULL;
        const bool take_known =
            known && (!fresh || known->query < fresh->query ||
                      (known->query == fresh->query && known->score >= fresh->score));
        adiag_alignment hit = take_known ? old->hits[i++] : *adiag_results_get(found, j++);
        hit.target += take_known ? 0 : old->targets.count;
        kept = hit.query == query ? kept + 1 : 1;
        query = hit.query;
        if (kept <= top)
            merged->hits[merged->hit_count++] = hit;
    }
}

static bool copy_target(running_top *merged, const sequence_block *piece, size_t index)
{
    const adiag_sequence *sequence = &piece->sequences[index];
    char *name = malloc(strlen(piece->names[index]) + 1 + sequence->length);
    if (!name)
        return false;
    char *letters = stpcpy(name, piece->names[index]) + 1;
    if (sequence->length > 0)
        memcpy(letters, sequence->letters, sequence->length);
    merged->names[merged->targets.count] = name;
    merged->sequences[merged->targets.count] = (adiag_sequence){letters, sequence->length};
    return true;
}

static void move_target(running_top *merged, running_top *old, size_t index)
{
    merged->names[merged->targets.count] = old->names[index];
    merged->sequences[merged->targets.count] = old->sequences[index];
    old->names[index] = NULL;
}

/* `places` is zeroed, and gets each target's new index plus one. */
static bool gather_targets(running_top *merged, running_top *old, const sequence_block *piece,
                           size_t *places)
{
    for (size_t i = 0; i < merged->hit_count; i++) {
        const size_t target = merged->hits[i].target;
        if (!places[target]) {
            if (target < old->targets.count)
                move_target(merged, old, target);
            else if (!copy_target(merged, piece, target - old->targets.count))
                return false;
            places[target] = ++merged->targets.count;
        }
        merged->hits[i].target = places[target] - 1;
    }
    return true;
}

static bool fill(running_top *merged, running_top *old, const adiag_results *found,
                 const sequence_block *piece, size_t top)
{
    const size_t room = old->hit_count + adiag_results_count(found) + 1;
    merged->hits = calloc(room, sizeof(*merged->hits));
    merged->sequences = calloc(room, sizeof(*merged->sequences));
    merged->names = calloc(room, sizeof(*merged->names));
    merged->targets.sequences = merged->sequences;
    merged->targets.names = (const char *const *)merged->names;
    merged->targets.offset = piece->offset;
    merged->targets.whole_length = piece->whole_length;
    size_t *places = calloc(old->targets.count + piece->count, sizeof(*places));
    bool filled = merged->hits && merged->sequences && merged->names && places;
    if (filled) {
        merge_hits(merged, old, found, top);
        filled = gather_targets(merged, old, piece, places);
    }
    free(places);
    return filled;
}

adiag_status running_top_merge(running_top **self, const adiag_results *found,
                               const sequence_block *piece, size_t top, adiag_error *error)
{
    running_top none = {0}, *merged = calloc(1, sizeof(*merged));
    const bool filled = merged && fill(merged, *self ? *self : &none, found, piece, top);
    running_top_free(*self);
    *self = merged;
    return filled ? ADIAG_OK : OUT_OF_MEMORY(error);
}

void running_top_free(running_top *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->targets.count; i++)
        free(self->names[i]);
    free(self->names);
    free(self->sequences);
    free(self->hits);
    free(self);
}
