/* Chains the seeds that occur once into the likeliest course of the alignment. It is a guess, on
 * which only speed depends. */
#include "shortcuts/seeds.h"

#include <stdlib.h>

enum {
    LOOK_BACK = 16, /* links */
    FAR_BACK = 8192,
    FAR_STEPS_PER_SEED = 32,
    NEAR_DIAGONAL = 32,
    SHORT_SPAN = 256 /* letters without a seed, beyond which they are likely unrelated */
};

/* Of `rows` by `columns` letters in which no seed matches. `free_query` and `free_target` say
 * whether the surplus of that side is skipped or a gap. */
static double span_cost(const wave_costs *costs, int32_t rows, int32_t columns, bool free_query,
                        bool free_target)
{
    const int32_t letters = MIN(rows, columns), surplus = abs(rows - columns);
    const double along = 0.2 * costs->mismatch * (letters + 2 * MAX(letters - SHORT_SPAN, 0));
    if (surplus == 0 || (rows > columns ? free_query : free_target))
        return along + (double)surplus * costs->skip;
    return along + costs->open + (double)surplus * costs->extend;
}

/* `flags` are the free ends, shifted so that the end in question has the start's bits. */
static double end_cost(const wave_costs *costs, const mask_pair *whole, int32_t rows,
                       int32_t columns, uint32_t flags)
{
    const double aligned = span_cost(costs, rows, columns, flags & ADIAG_FREE_QUERY_START,
                                     flags & ADIAG_FREE_TARGET_START);
    return whole->local ? fmin(aligned, (double)costs->skip * (rows + columns)) : aligned;
}

static void try_predecessor(const wave_costs *costs, const chain_link *links, int32_t earlier,
                            chain_link *link)
{
    const chain_link *before = &links[earlier];
    const int32_t columns = link->j - before->j - before->length, overlap = MAX(-columns, 0);
    if (overlap >= link->length)
        return;
    const int32_t rows = link->i - before->i - before->length;
    const double cost =
        before->cost + span_cost(costs, rows + overlap, columns + overlap, false, false);
    if (cost <= link->cost) {
        link->cost = cost;
        link->previous = earlier;
        link->covered = before->covered + link->length;
    }
}

static bool continues(const chain_link *links, const chain_link *link)
{
    if (link->previous < 0)
        return false;
    const chain_link *before = &links[link->previous];
    return before->settled && link->i - before->i - before->length <= SHORT_SPAN &&
           abs(link->j - link->i - before->j + before->i) <= NEAR_DIAGONAL;
}

/* Most links continue one of the latest. After a long gap or a rearrangement, the first with more
 * than one seed, and so unlikely to be there by chance, looks much further back. `steps` is what is
 * left for that, which keeps the time linear. */
static void attach(const wave_costs *costs, chain_link *links, int32_t next, bool several,
                   int64_t *steps)
{
    chain_link *link = &links[next];
    for (int32_t back = 1; back <= MIN(LOOK_BACK, next) && !link->settled; back++) {
        try_predecessor(costs, links, next - back, link);
        link->settled = continues(links, link);
    }
    if (link->settled || !several)
        return;
    for (int32_t back = LOOK_BACK + 1; back <= MIN(FAR_BACK, next) && --*steps > 0; back++)
        if (links[next - back].settled)
            try_predecessor(costs, links, next - back, link);
    link->settled = true;
}

adiag_status chain_seeds(shortcut_space *space, const mask_pair *whole, const seed_list *seeds,
                         const chain_link **last, adiag_error *error)
{
    TRY(RESERVE(space->links, (size_t)seeds->count, error));
    const wave_costs *costs = &space->setting->scheme.costs;
    chain_link *links = space->links.at;
    int32_t count = 0;
    int64_t steps = (int64_t)FAR_STEPS_PER_SEED * seeds->count;
    double least = INFINITY;
    *last = NULL;
    for (int32_t seed = 0; seed < seeds->count - 1;) {
        const int32_t i = seed * seeds->length, j = seeds->at[seed++].place;
        if (j < 0)
            continue;
        int32_t length = seeds->length;
        for (; seeds->at[seed].place == j + length; seed++)
            length += seeds->length;
        chain_link *link = &links[count];
        *link = (chain_link){
            i, j, length, -1, length, false, end_cost(costs, whole, i, j, whole->free_ends)};
        attach(costs, links, count, length > seeds->length, &steps);
        const double total = link->cost + end_cost(costs, whole, whole->m - i - length,
                                                   whole->n - j - length, whole->free_ends >> 1);
        if (total <= least) {
            least = total;
            *last = link;
        }
        count++;
    }
    return ADIAG_OK;
}
