/* The calls on one pair. Each starts with (context, settings, query, target), the last two being
 * str or bytes. A short pair takes a microsecond or two, so nothing is built on the way. */
#ifndef EXTENSION_SINGLE_H
#define EXTENSION_SINGLE_H

#include "glue.h"

/* align_pair(..., kind, progress): an instance of `kind`, or the bare score if that is None. */
PyObject *align_pair(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

/* dump_pair(..., show, rows, columns, progress): a bytearray of doubles. The rows and the columns
 * are each (first, last, step). */
PyObject *dump_pair(PyObject *module, PyObject *arguments);

#endif
