/* The columns of tsv and json, and a user's choice among them. */
#ifndef IO_ALIGNMENTS_COLUMNS_H
#define IO_ALIGNMENTS_COLUMNS_H

#include <antidiag/antidiag.h>

/* `align` shows those before COLUMN_EVALUE by default, and `search` the next two also. */
typedef enum report_column {
    COLUMN_QUERY,
    COLUMN_QUERY_LENGTH,
    COLUMN_QUERY_START,
    COLUMN_QUERY_END,
    COLUMN_STRAND,
    COLUMN_TARGET,
    COLUMN_TARGET_LENGTH,
    COLUMN_TARGET_START,
    COLUMN_TARGET_END,
    COLUMN_SCORE,
    COLUMN_IDENTITY,
    COLUMN_MATCHES,
    COLUMN_MISMATCHES,
    COLUMN_GAP_OPENS,
    COLUMN_GAP_LETTERS,
    COLUMN_CIGAR,
    COLUMN_EVALUE,
    COLUMN_BIT_SCORE,
    COLUMN_QUERY_DESCRIPTION,
    COLUMN_TARGET_DESCRIPTION,
    COLUMN_QUERY_COVERAGE,
    COLUMN_TARGET_COVERAGE,
    COLUMN_SIMILARITY,
    COLUMN_QUERY_ALIGNED,
    COLUMN_TARGET_ALIGNED,
    COLUMN_MAPQ,
    COLUMN_FRAME, /* by default where DNA is translated */
    COLUMN_COUNT
} report_column;

/* {0} stands for the default. */
typedef struct column_list {
    size_t count;
    report_column at[COLUMN_COUNT];
    uint32_t members; /* a bit for each column in the list */
    bool replaces;    /* the default ones */
} column_list;

/* NULL past the last. */
const char *column_name(size_t index);
/* Names with commas between them. After a leading '+' they are added to the default. */
adiag_status parse_columns(const char *names, bool search, column_list *columns,
                           adiag_error *error);
bool report_columns_need_descriptions(const column_list *columns);

static inline bool has_column(const column_list *columns, report_column column)
{
    return columns->members >> column & 1;
}

#endif
