/* What the files of the extension share, in the order in which they build on each other. A function
 * that returns false or NULL has set an exception. */
#ifndef EXTENSION_NATIVE_H
#define EXTENSION_NATIVE_H

#include <Python.h>

/* One binary serves every Python from 3.10, whichever built it. The headers of 3.12 take no
 * reference here, and with those of 3.13 a format with `#` fails on older Pythons. So that such a
 * format fails on those of the tests too, PY_SSIZE_T_CLEAN is not defined. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#define Py_RETURN_NONE return Py_NewRef(Py_None)

#include <antidiag/antidiag.h>
#include <pthread.h>
#include <stdatomic.h>

/* ---- glue.c ---- */

extern PyObject *device_error;

/* A message of the library, with min_score for --min-score. An option after a semicolon is a
 * remedy with its value, so "; --top all" becomes top="all". */
PyObject *with_keywords(const char *message);
/* Raises the exception that suits a failure, with the library's message. */
bool succeeded(adiag_status status, const adiag_error *error);

/* A new object of this type with every field zero. */
void *object_new(PyTypeObject *type);
/* The last step of each type's dealloc. */
void object_free(void *object);

/* As reallocarray. A large array gets huge pages, since faulting it in 4 KiB at a time would cost
 * more than filling it. */
void *resize_array(void *array, size_t count, size_t size);

/* A bytearray, for numpy to wrap, whose doubles are still to be written. */
PyObject *new_doubles(size_t rows, size_t columns, double **values);

/* Checks an argument that only the package's own Python passes. */
bool has_type(PyObject *object, PyTypeObject *type);

/* ---- sequences.c ---- */

typedef struct sequences_object {
    PyObject base;
    adiag_sequence *items;
    PyObject **owners; /* the str or bytes that each item points into; neither can change */
    bool *circular;    /* for each item; NULL if none is */
    size_t count, capacity, longest;
    uint64_t letters;
} sequences_object;

extern PyType_Spec sequences_spec;
extern PyTypeObject *sequences_type;

/* The letters of a str or bytes, valid while that lives. */
bool borrow_letters(PyObject *owner, adiag_sequence *letters);

/* Whether they are those of a record that says circular. */
bool is_circular(PyObject *owner);

/* Every query with every target. */
adiag_batch batch_of(const sequences_object *queries, const sequences_object *targets);

/* To judge how long a call may take, each sequence counts as this much longer than it is. */
enum { OVERHEAD_LETTERS = 32 };
double product_cells(const sequences_object *queries, const sequences_object *targets);

/* ---- settings.c ---- */

typedef struct settings_object {
    PyObject base;
    PyObject *keywords; /* keeps the strings of a matrix */
    adiag_request request;
    adiag_alphabet alphabet; /* as far as the options tell */
    /* By alphabet and wildcards, made at first use. */
    adiag_scoring *scorings[ADIAG_ALPHABET_PROTEIN_DNA + 1][ADIAG_WILDCARDS_AUTO + 1];
} settings_object;

extern PyType_Spec settings_spec;
extern PyTypeObject *settings_type;

/* Valid while the settings live. */
const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet,
                                      adiag_wildcards wildcards);

/* The scoring for these inputs, whose alphabet the library guesses unless the settings fix it. */
const adiag_scoring *settings_scoring_for(settings_object *self, const adiag_batch *batch,
                                          adiag_alphabet of_targets);

/* Raises if the options do not suit the scoring, or this kind of call. */
bool settings_suit(const settings_object *self, const adiag_scoring *scoring, bool searching);

/* Warns of each line of the advice, and of that on the options. `found` may be NULL. */
bool settings_advise(settings_object *self, adiag_advice *advice);

/* ---- watch.c ---- */

typedef struct library_call {
    /* Runs without the GIL. */
    adiag_status (*run)(adiag_context *context, void *arguments, adiag_error *error);
    void *arguments;
    double cells;       /* roughly the most that it may fill */
    PyObject *progress; /* is called with the share that is done; may be None or NULL */
} library_call;

/* The user data of a context's progress callback. */
typedef struct watch_state {
    _Atomic double done;
    atomic_bool cancelled;
} watch_state;

bool watch_progress(void *state, double fraction);

bool watch_run(watch_state *state, adiag_context *context, const library_call *call);

/* When a wait that begins now should next look for signals. */
struct timespec next_wake(void);

/* ---- context.c ---- */

typedef struct context_object {
    PyObject base;
    PyObject *arguments; /* keeps what `options` points to */
    adiag_context_options options;
    adiag_context *handle;
    unsigned long generation; /* the forks that led to the process which owns the handle */
    pthread_mutex_t turn;
    watch_state watch;
    struct held_database *dropped; /* to be freed when the present turn ends */
} context_object;

extern PyType_Spec context_spec;
extern PyTypeObject *context_type;

/* Once, when the module is loaded. */
bool start_counting_forks(void);

/* Waits for the context's turn and makes the call. */
bool context_run(context_object *self, const library_call *call);

/* ---- database.c ---- */

/* It may be freed only in a turn of its context, and before its scoring. */
typedef struct held_database {
    PyObject *arguments; /* keeps the next three */
    context_object *context;
    sequences_object *targets;
    const adiag_scoring *scoring;
    adiag_database *handle;
    unsigned long generation; /* of the context when it made the handle */
    struct held_database *next;
} held_database;

/* new_database(context, settings, targets, encoded): unless `encoded`, that is left to a search. */
PyObject *new_database(PyObject *module, PyObject *arguments);

/* Makes the library's handle, unless this process has already. Call it in a turn of its context. */
adiag_status database_open(adiag_context *context, void *database, adiag_error *error);

/* Frees it now or after the running call. It never waits, since the garbage collector calls it. */
void context_drop_database(held_database *database);

/* ---- figures.c ---- */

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
    bool rated;                            /* missing unless a search is asked for it */
    bool traced;                           /* missing under score_only */
    const char *meaning;
} row_figure;

enum { FIGURE_COUNT = 22 };
extern const row_figure row_figures[FIGURE_COUNT];

adiag_statistics statistics_of(const result_row *row);

/* Raises for a row that has only its score. */
bool require_traced(const result_row *row);
/* Raises for a row that lacks it. */
bool require_figure(const result_row *row, const row_figure *figure);
adiag_identity_of identity_of(const result_row *row);

/* ---- alignment.c ---- */

typedef struct alignment_object {
    PyObject base;
    result_row row;
} alignment_object;

/* Call list_alignment_attributes before a type is made of the spec. */
void list_alignment_attributes(void);
extern PyType_Spec alignment_spec;
extern PyTypeObject *alignment_type;

/* A copy of the row, as an instance of `kind`, the package's subclass. */
PyObject *alignment_copy(PyObject *kind, const result_row *row);

/* restore(kind, *alignment._state()), for pickle. */
PyObject *restore_alignment(PyObject *module, PyObject *arguments);

/* ---- results.c ---- */

extern PyType_Spec results_spec;
extern PyTypeObject *results_type;

/* Takes over `found`, also when it fails. Its items will be instances of `kind`. */
PyObject *results_wrap(adiag_results *found, PyObject *kind, const call_setup *setup,
                       sequences_object *queries, sequences_object *targets);

/* figure_column(rows, name): a bytearray of doubles and whether they are whole, from Results or a
 * list of alignments. It is None if the name is not that of a figure. */
PyObject *figure_column(PyObject *module, PyObject *arguments);

/* summarize(alignments): the count, the two coverages and the identity of a list for one pair. */
PyObject *summarize(PyObject *module, PyObject *alignments);

/* ---- single.c ---- */

/* align_pair(..., kind, progress): an instance of `kind`, or the bare score if that is None. */
PyObject *align_pair(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

/* dump_pair(..., show, rows, columns, progress): a bytearray of doubles. The rows and the columns
 * are each (first, last, step). */
PyObject *dump_pair(PyObject *module, PyObject *arguments);

/* ---- batch.c ---- */

/* align_lists(..., pairing, kind[, database]): Results. The pairing is "product", "paired",
 * "all-vs-all" or "search". A Database must be of that context and those targets, and score as the
 * settings do. */
PyObject *align_lists(PyObject *module, PyObject *arguments);

/* score_lists(...): a bytearray of doubles, query by query. */
PyObject *score_lists(PyObject *module, PyObject *arguments);

/* place_lists(..., paired, qualities): for each query, its line on what is untold or None, and a
 * list of its variants' fields. The qualities are Sequences too, empty where a query has none. */
PyObject *place_lists(PyObject *module, PyObject *arguments);

#endif
