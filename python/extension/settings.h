/* Settings: the keywords that decide a result, as the library's scoring, options and filter. */
#ifndef EXTENSION_SETTINGS_H
#define EXTENSION_SETTINGS_H

#include "glue.h"

typedef struct settings_object {
    PyObject base;
    PyObject *keywords; /* keeps the strings of a matrix */
    adiag_request request;
    adiag_alphabet alphabet;                             /* AUTO if each call's letters tell */
    adiag_scoring *scorings[ADIAG_ALPHABET_PROTEIN + 1]; /* by alphabet, made at first use */
} settings_object;

extern PyType_Spec settings_spec;
extern PyTypeObject *settings_type;

/* Valid while the settings live. */
const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet);

/* The scoring for these inputs, whose alphabet the library guesses unless the settings fix it. */
const adiag_scoring *settings_scoring_for(settings_object *self, const adiag_batch *batch,
                                          adiag_alphabet of_targets);

/* Raises if the options do not suit the scoring, or this kind of call. */
bool settings_suit(const settings_object *self, const adiag_scoring *scoring, bool searching);

/* Warns of each line of the advice, and of that on the options. `found` may be NULL. */
bool settings_advise(settings_object *self, adiag_advice *advice, const adiag_results *found);

#endif
