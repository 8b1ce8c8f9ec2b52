/* Settings: the keywords that decide a result, as the library's scoring, options and filter. */
#ifndef EXTENSION_SETTINGS_H
#define EXTENSION_SETTINGS_H

#include "glue.h"

typedef struct settings_object {
    PyObject base;
    PyObject *keywords; /* keeps the strings of `scoring_options` */
    adiag_scoring_options scoring_options;
    adiag_align_options options;
    adiag_filter filter;
    bool identity_is_given;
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

#endif
