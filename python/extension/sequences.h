/* Sequences: a list of Python's strings as the library takes it. No letter is copied. */
#ifndef EXTENSION_SEQUENCES_H
#define EXTENSION_SEQUENCES_H

#include "glue.h"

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

#endif
