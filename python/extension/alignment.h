/* Alignment: one result, which owns all that it needs and so outlives its call and its aligner. */
#ifndef EXTENSION_ALIGNMENT_H
#define EXTENSION_ALIGNMENT_H

#include "figures.h"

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

#endif
