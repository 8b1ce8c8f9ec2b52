/* The calls on lists. Each starts with (context, settings, queries, targets, progress), the lists
 * being Sequences. */
#ifndef EXTENSION_BATCH_H
#define EXTENSION_BATCH_H

#include "glue.h"

/* align_lists(..., pairing, kind[, database]): Results. The pairing is "product", "paired",
 * "all-vs-all" or "search". A Database must be of that context and those targets, and score as the
 * settings do. */
PyObject *align_lists(PyObject *module, PyObject *arguments);

/* score_lists(...): a bytearray of doubles, query by query. */
PyObject *score_lists(PyObject *module, PyObject *arguments);

#endif
