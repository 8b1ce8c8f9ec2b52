/* Results: the alignments of one call. They stay as the library left them, and become Python
 * objects only one by one as they are asked for. */
#ifndef EXTENSION_RESULTS_H
#define EXTENSION_RESULTS_H

#include "figures.h"
#include "sequences.h"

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

#endif
