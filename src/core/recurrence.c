#include "core/recurrence.h"

#include "base/numbers.h"

edit_costs edit_costs_of(const scoring_scheme *scheme)
{
    edit_costs costs = {.unit = scheme->open || scheme->free_ends & QUERY_ENDS ? 0 : scheme->extend,
                        .free_start = is_free(scheme, ADIAG_FREE_TARGET_START),
                        .free_end = is_free(scheme, ADIAG_FREE_TARGET_END)};
    for (int32_t query = 0; costs.unit && query < scheme->codes; query++)
        for (int32_t target = 0; target < scheme->codes; target++)
            if (scheme->table[query][target] == 0)
                costs.matches[query] |= 1U << target;
            else if (scheme->table[query][target] != -scheme->extend)
                costs.unit = 0;
    return costs;
}

bool scores_fit(const scoring_scheme *scheme, size_t m, size_t n)
{
    /* No cell is worse than the gaps that lead to it from a border where it may start. */
    const bool skips_query = is_free(scheme, ADIAG_FREE_QUERY_START);
    const bool skips_target = is_free(scheme, ADIAG_FREE_TARGET_START);
    const size_t gap_letters =
        skips_query && skips_target ? MIN(m, n) : (skips_query ? 0 : m) + (skips_target ? 0 : n);
    const uint64_t loss = 2 * (uint64_t)scheme->open + gap_letters * (uint64_t)scheme->extend;
    const uint64_t gain = MIN(m, n) * (uint64_t)scheme->highest;
    return gain <= SCHEME_MAX_SCORE && (scheme->local || loss <= SCHEME_MAX_SCORE);
}

scoring_scheme mirror_of(const scoring_scheme *scheme)
{
    const uint32_t apart = ADIAG_FREE_TARGET_START / ADIAG_FREE_QUERY_START;
    scoring_scheme mirror = *scheme;
    mirror.free_ends = (scheme->free_ends & QUERY_ENDS) * apart | scheme->free_ends / apart;
    for (int32_t query = 0; query < scheme->codes; query++)
        for (int32_t target = 0; target < scheme->codes; target++)
            mirror.table[target][query] = scheme->table[query][target];
    return mirror;
}

bool span_is_bounded(const scoring_scheme *scheme)
{
    return has_places(scheme) && scheme->extend > 0;
}

uint64_t longest_span(const scoring_scheme *scheme, size_t m)
{
    /* Deletions are paid for from the most that the query's letters can earn, and must leave what
     * is to be had anywhere: 0 in local mode, else the score of the whole query as one gap. */
    const uint64_t affordable = m * (uint64_t)scheme->highest / (uint64_t)scheme->extend;
    return m + affordable + (scheme->local ? 0 : m);
}

bool may_be_empty(const scoring_scheme *scheme)
{
    return is_free(scheme, ADIAG_FREE_QUERY_START | ADIAG_FREE_TARGET_END) ||
           is_free(scheme, ADIAG_FREE_TARGET_START | ADIAG_FREE_QUERY_END);
}

path border_path(const scoring_scheme *scheme, int32_t m, int32_t n, adiag_run *run)
{
    const uint32_t ends = m ? QUERY_ENDS : TARGET_ENDS;
    if (m + n == 0 || (scheme->free_ends & ends))
        return (path){0};
    *run = (adiag_run){(uint32_t)(m + n), m ? 'I' : 'D'};
    return (path){.score = gap_score(scheme, m + n),
                  .query_end = m,
                  .target_end = n,
                  .run_count = 1,
                  .runs = run};
}
