/* The numbers that the library reads off an alignment. One table serves both an Alignment's
 * attributes and the columns of an array. */
#ifndef EXTENSION_FIGURES_H
#define EXTENSION_FIGURES_H

#include "settings.h"

/* What the alignments of one call share. */
typedef struct call_setup {
    settings_object *settings;
    const adiag_scoring *scoring;
    uint64_t database_letters, database_sequences; /* 0 outside a search */
} call_setup;

/* An alignment with all that its figures depend on. */
typedef struct result_row {
    adiag_alignment alignment;
    adiag_sequence query, target;
    PyObject *query_owner, *target_owner;
    call_setup setup;
} result_row;

typedef struct row_figure {
    const char *name;
    double (*read)(const result_row *row); /* NaN for a figure that the scoring lacks */
    bool whole;                            /* an integer */
    bool traced;                           /* missing under score_only */
    const char *meaning;
} row_figure;

enum { FIGURE_COUNT = 20 };
extern const row_figure row_figures[FIGURE_COUNT];

adiag_statistics statistics_of(const result_row *row);

/* Raises for a row that has only its score. */
bool require_traced(const result_row *row);
adiag_identity_of identity_of(const result_row *row);

#endif
