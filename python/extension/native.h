/* What the files of the extension share, in the order in which they build on each other. A function
 * that returns false or NULL has set an exception. Only the package's own Python calls them, so the
 * types of its arguments are trusted. */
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

#include "base/memory.h"
#include "base/numbers.h"
#include "base/words.h"

/* ---- module.c ---- */

extern PyType_Spec sequences_spec, settings_spec, context_spec, alignment_spec, results_spec;
extern PyTypeObject *results_type;

/* Raises the exception that suits a failure, with the library's message. */
bool succeeded(adiag_status status, const adiag_error *error);
bool warn(const char *message);
/* As allocate. */
void *new_array(size_t count, size_t size);
/* A bytearray, for numpy to wrap, whose doubles are still to be written. */
PyObject *new_doubles(size_t rows, size_t columns, double **values);
/* A name in one of the package's modules. */
PyObject *import_from(const char *module, const char *name);
/* The last step of each type's dealloc. */
void object_free(void *object);

/* ---- sequences.c ---- */

typedef struct sequences_object {
    PyObject base;
    adiag_sequence *items;
    PyObject **owners; /* the str or bytes that each item points into; neither can change */
    bool *circular;
    bool has_circles;
    size_t count, longest;
    uint64_t letters;
} sequences_object;

/* The letters of a str or bytes, valid while that lives. */
bool borrow_letters(PyObject *owner, adiag_sequence *letters);
/* Adds a str or bytes to arrays that have room for it. It takes no reference. */
bool add_sequence(sequences_object *self, PyObject *owner);

/* ---- settings.c ---- */

typedef struct settings_object {
    PyObject base;
    PyObject *arguments; /* keeps the strings of a matrix */
    adiag_request request;
    /* By alphabet and wildcards, made at first use. */
    adiag_scoring *scorings[ADIAG_ALPHABET_PROTEIN_DNA + 1][ADIAG_WILDCARDS_AUTO + 1];
} settings_object;

/* Valid while the settings live. */
const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet,
                                      adiag_wildcards wildcards);

/* ---- alignments.c ---- */

/* What the alignments of one call share. */
typedef struct call_setup {
    settings_object *settings;
    const adiag_scoring *scoring;
    uint64_t database_letters, database_sequences; /* 0 outside a search */
} call_setup;

typedef struct results_object {
    PyObject base;
    adiag_results *found;
    call_setup setup;
    sequences_object *queries, *targets;
} results_object;

/* An Alignment, of the package's subclass. */
PyObject *results_item(results_object *self, Py_ssize_t index);
/* A Python object of the same fields, which takes over `found`. */
PyObject *results_copy(results_object *self);
PyObject *figure_column(PyObject *module, PyObject *arguments);
PyObject *summarize(PyObject *module, PyObject *alignments);
PyObject *restore_alignment(PyObject *module, PyObject *arguments);
/* Call it before a type is made of alignment_spec. */
void list_alignment_attributes(void);

/* ---- context.c ---- */

typedef struct context_object context_object;

/* Runs without the GIL. */
typedef adiag_status library_work(adiag_context *context, void *arguments, adiag_error *error);

/* Waits for the context's turn and does the work, which fills roughly at most so many cells.
 * `progress` is None, or is called with the share that is done. */
bool context_run(context_object *self, library_work *work, void *arguments, double cells,
                 PyObject *progress);
/* For pthread_atfork. */
void count_fork(void);

/* It may be freed only in a turn of its context, and before its scoring. */
typedef struct held_database {
    context_object *context;
    call_setup setup;
    adiag_database *handle;
    const adiag_context *made_by; /* after a fork, the context has another */
    struct held_database *next;
} held_database;

/* A capsule of one that has no handle yet. */
PyObject *hold_database(context_object *context, call_setup setup);

/* ---- calls.c ---- */

PyObject *make_call(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
