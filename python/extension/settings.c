/* Settings: the keywords that decide a result, as the library's scoring, options and filter. */
#include "native.h"

/* The arguments are a matrix's name and text, or None twice, and a dict of the library's options.
 */
static bool take_options(settings_object *self)
{
    adiag_request *request = &self->request;
    *request = (adiag_request)ADIAG_REQUEST_INIT;
    request->options.filter = &request->filter;
    PyObject *options = NULL, *key = NULL, *value = NULL;
    adiag_error error;
    if (!PyArg_ParseTuple(self->arguments, "zzO", &request->scoring.matrix,
                          &request->scoring.matrix_text, &options))
        return false;
    for (Py_ssize_t at = 0; PyDict_Next(options, &at, &key, &value);) {
        const char *name = NULL, *text = NULL;
        if (!PyArg_Parse(key, "s", &name) || !PyArg_Parse(value, "s", &text) ||
            !succeeded(adiag_request_set(request, name, text, &error), &error))
            return false;
    }
    return succeeded(adiag_request_finish(request, &error), &error);
}

static adiag_status make_scoring(settings_object *self, adiag_alphabet alphabet,
                                 adiag_wildcards wildcards, adiag_error *error)
{
    adiag_scoring_options options = self->request.scoring;
    options.alphabet = alphabet;
    options.wildcards = wildcards;
    return adiag_scoring_create(&options, &self->scorings[alphabet][wildcards], error);
}

const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet,
                                      adiag_wildcards wildcards)
{
    adiag_error error;
    if (!self->scorings[alphabet][wildcards])
        (void)succeeded(make_scoring(self, alphabet, wildcards, &error), &error);
    return self->scorings[alphabet][wildcards];
}

/* Options that name no alphabet must suit at least one, and those that are for DNA need no guess.
 */
static bool settle_alphabet(settings_object *self)
{
    adiag_scoring_options *options = &self->request.scoring;
    const adiag_wildcards wildcards = options->wildcards;
    if (options->alphabet || options->matrix || (wildcards && wildcards != ADIAG_WILDCARDS_AUTO)) {
        const adiag_scoring *fixed = settings_scoring(self, options->alphabet, wildcards);
        if (fixed && adiag_scoring_describe(fixed)->sides == ADIAG_ALPHABET_DNA)
            options->alphabet = ADIAG_ALPHABET_DNA;
        return fixed != NULL;
    }
    adiag_error error;
    const adiag_status status = make_scoring(self, ADIAG_ALPHABET_DNA, wildcards, &error);
    return status == ADIAG_OK ||
           make_scoring(self, ADIAG_ALPHABET_PROTEIN, wildcards, NULL) == ADIAG_OK ||
           succeeded(status, &error);
}

static PyObject *settings_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    settings_object *self = (settings_object *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->arguments = Py_NewRef(arguments);
    if (!take_options(self) || !settle_alphabet(self))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void settings_dealloc(settings_object *self)
{
    for (int alphabet = 0; alphabet <= ADIAG_ALPHABET_PROTEIN_DNA; alphabet++)
        for (int wildcards = 0; wildcards <= ADIAG_WILDCARDS_AUTO; wildcards++)
            adiag_scoring_free(self->scorings[alphabet][wildcards]);
    Py_DECREF(self->arguments);
    object_free(self);
}

PyType_Spec settings_spec = {
    "antidiag._native.Settings", sizeof(settings_object), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, settings_new}, {Py_tp_dealloc, settings_dealloc}, {0}}};
