/* The numbers that the library reads off an alignment. One table serves both an Alignment's
 * attributes and the columns of an array. */
#include "native.h"

#define READER(name, value)                          \
    static double read_##name(const result_row *row) \
    {                                                \
        return (double)(value);                      \
    }

bool require_traced(const result_row *row)
{
    const bool score_only = row->setup.settings->request.options.score_only;
    if (score_only)
        PyErr_SetString(PyExc_AttributeError, "score_only leaves out the spans and the columns");
    return !score_only;
}

bool require_figure(const result_row *row, const row_figure *figure)
{
    if (figure->rated &&
        !(row->setup.settings->request.options.mapping_quality && row->setup.database_sequences)) {
        PyErr_SetString(PyExc_AttributeError, "mapq needs a search with mapping_quality=True");
        return false;
    }
    return !figure->traced || require_traced(row);
}

adiag_statistics statistics_of(const result_row *row)
{
    return adiag_alignment_statistics(row->setup.scoring, &row->alignment, &row->query,
                                      &row->target, row->setup.database_letters,
                                      row->setup.database_sequences);
}

adiag_identity_of identity_of(const result_row *row)
{
    const adiag_identity_of given = row->setup.settings->request.filter.identity_of;
    return given == ADIAG_IDENTITY_OF_DEFAULT
               ? adiag_scoring_describe(row->setup.scoring)->identity_of
               : given;
}

READER(query, row->alignment.query)
READER(target, row->alignment.target)
READER(query_length, row->query.length)
READER(target_length, row->target.length)
READER(score, row->alignment.score)
READER(reverse, row->alignment.reverse)
READER(frame, row->alignment.frame)
READER(query_start, row->alignment.query_start)
READER(query_end, row->alignment.query_end)
READER(target_start, row->alignment.target_start)
READER(target_end, row->alignment.target_end)
READER(matches, adiag_count_columns(&row->alignment).matches)
READER(mismatches, adiag_count_columns(&row->alignment).mismatches)
READER(gap_opens, adiag_count_columns(&row->alignment).gap_opens)
READER(gap_letters, adiag_count_columns(&row->alignment).gap_letters)
READER(identity, adiag_percent(adiag_identity(&row->alignment, identity_of(row), row->query.length,
                                              row->target.length)))
READER(similarity, adiag_percent(adiag_similarity(row->setup.scoring, &row->alignment,
                                                  identity_of(row), &row->query, &row->target)))
READER(query_coverage, adiag_percent(adiag_query_coverage(&row->alignment, row->query.length)))
READER(target_coverage, adiag_percent(adiag_target_coverage(&row->alignment, row->target.length)))
READER(evalue, statistics_of(row).evalue)
READER(bit_score, statistics_of(row).bit_score)
READER(mapq, row->alignment.mapping_quality)

#define FIGURE(id, ...)                             \
    {                                               \
        .name = #id, .read = read_##id, __VA_ARGS__ \
    }
const row_figure row_figures[FIGURE_COUNT] = {
    FIGURE(query, .whole = true, .meaning = "The query's index in its list."),
    FIGURE(target, .whole = true, .meaning = "The target's index in its list."),
    FIGURE(query_length, .whole = true, .meaning = "The letters of the whole query."),
    FIGURE(target_length, .whole = true, .meaning = "The letters of the whole target."),
    FIGURE(score, .meaning = "The scores of the letter pairs, less the gaps."),
    FIGURE(reverse, .whole = true, .meaning = "1 if the query's reverse complement aligned."),
    FIGURE(frame, .whole = true, .meaning = "Of translated DNA: 1 to 3, or -1 to -3. Else 0."),
    FIGURE(query_start, .whole = true, .traced = true, "From 0, on the forward strand."),
    FIGURE(query_end, .whole = true, .traced = true, "Past the last aligned letter."),
    FIGURE(target_start, .whole = true, .traced = true, "From 0."),
    FIGURE(target_end, .whole = true, .traced = true,
           "Past the last aligned letter; above target_length across a circle's origin."),
    FIGURE(matches, .whole = true, .traced = true, "Columns of equal letters."),
    FIGURE(mismatches, .whole = true, .traced = true, "Columns of different letters."),
    FIGURE(gap_opens, .whole = true, .traced = true, "Gaps in either sequence."),
    FIGURE(gap_letters, .whole = true, .traced = true, "Letters against a gap."),
    FIGURE(identity, .traced = true, "Matches, in percent of what identity_of names."),
    FIGURE(similarity, .traced = true, "As identity, with mismatches that score above zero."),
    FIGURE(query_coverage, .traced = true, "The aligned part of the query, in percent."),
    FIGURE(target_coverage, .traced = true, "The aligned part of the target, in percent."),
    FIGURE(evalue, .meaning = "For the targets of a search, or else for this one alone. "
                              "None if the scoring has no statistics."),
    FIGURE(bit_score, .meaning = "None if the scoring has no statistics."),
    FIGURE(mapq, .whole = true, .rated = true, .meaning = "0 to 60, and 0 in a secondary row."),
};
