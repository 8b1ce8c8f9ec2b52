/* Settings: the keywords that decide a result, as the library's scoring, options and filter. */
#include "native.h"

PyTypeObject *settings_type;

/* The keywords are options of the library with text for values, and perhaps `matrix_text`. */
static bool take_keywords(settings_object *self)
{
    adiag_request *request = &self->request;
    const bool own_matrix = PyDict_GetItemString(self->keywords, "matrix_text") != NULL;
    adiag_error error;
    PyObject *key = NULL, *value = NULL;
    for (Py_ssize_t at = 0; PyDict_Next(self->keywords, &at, &key, &value);) {
        const char *name = NULL, *text = NULL;
        if (!PyArg_Parse(key, "s", &name) || !PyArg_Parse(value, "s", &text))
            return false;
        if (strcmp(name, "matrix_text") == 0)
            request->scoring.matrix_text = text;
        else if (own_matrix && strcmp(name, "--matrix") == 0)
            request->scoring.matrix = text;
        else if (!succeeded(adiag_request_set(request, name, text, &error), &error))
            return false;
    }
    request->options.filter = &request->filter;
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

/* Options that make a scoring as they stand fix the alphabet. Others must suit at least one. */
static bool settle_alphabet(settings_object *self)
{
    adiag_scoring *fixed = NULL;
    adiag_error error;
    const adiag_wildcards wildcards = self->request.scoring.wildcards;
    const bool open =
        wildcards == ADIAG_WILDCARDS_AUTO && self->request.scoring.alphabet == ADIAG_ALPHABET_AUTO;
    adiag_status status =
        open ? ADIAG_ERROR_ARGUMENT : adiag_scoring_create(&self->request.scoring, &fixed, &error);
    if (status == ADIAG_OK) {
        self->alphabet = adiag_scoring_describe(fixed)->sides;
        self->scorings[self->alphabet][wildcards] = fixed;
    } else if (self->request.scoring.alphabet == ADIAG_ALPHABET_AUTO &&
               !self->request.scoring.matrix) {
        status = make_scoring(self, ADIAG_ALPHABET_DNA, wildcards, &error);
        if (status != ADIAG_OK &&
            make_scoring(self, ADIAG_ALPHABET_PROTEIN, wildcards, NULL) == ADIAG_OK)
            status = ADIAG_OK;
    }
    return succeeded(status, &error);
}

static PyObject *settings_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)arguments;
    settings_object *self = object_new(type);
    if (!self)
        return NULL;
    self->request = (adiag_request)ADIAG_REQUEST_INIT;
    self->keywords = keywords ? PyDict_Copy(keywords) : PyDict_New();
    if (!self->keywords || !take_keywords(self) || !settle_alphabet(self))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void settings_dealloc(settings_object *self)
{
    for (int alphabet = 0; alphabet <= ADIAG_ALPHABET_PROTEIN_DNA; alphabet++)
        for (int wildcards = 0; wildcards <= ADIAG_WILDCARDS_AUTO; wildcards++)
            adiag_scoring_free(self->scorings[alphabet][wildcards]);
    Py_XDECREF(self->keywords);
    object_free(self);
}

const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet,
                                      adiag_wildcards wildcards)
{
    adiag_error error;
    if (!self->scorings[alphabet][wildcards] &&
        !succeeded(make_scoring(self, alphabet, wildcards, &error), &error))
        return NULL;
    return self->scorings[alphabet][wildcards];
}

/* The package's subclass does it, since it can tell which frame is the user's. */
static bool warn(settings_object *self, PyObject *message)
{
    PyObject *returned = PyObject_CallMethod((PyObject *)self, "warn", "N", message);
    Py_XDECREF(returned);
    return returned != NULL;
}

bool settings_advise(settings_object *self, adiag_advice *advice)
{
    adiag_advise_on_request(&self->request, advice);
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        if (*advice->lines[kind] && !warn(self, with_keywords(advice->lines[kind])))
            return false;
    return true;
}

bool settings_suit(const settings_object *self, const adiag_scoring *scoring, bool searching)
{
    adiag_request settled;
    adiag_error error;
    return succeeded(adiag_request_settle(&self->request, scoring, searching, &settled, &error),
                     &error);
}

/* AUTO after an exception. */
static adiag_alphabet alphabet_for(settings_object *self, const adiag_sample *query,
                                   const adiag_sample *target)
{
    /* A matrix for protein leaves open whether one side is DNA. */
    if (self->request.scoring.alphabet || self->alphabet == ADIAG_ALPHABET_DNA)
        return self->alphabet;
    adiag_alphabet guess = ADIAG_ALPHABET_AUTO;
    bool doubtful = false;
    adiag_error error;
    if (!succeeded(adiag_guess_alphabet(query, target, &guess, &doubtful, &error), &error))
        return ADIAG_ALPHABET_AUTO;
    if (self->alphabet && guess <= ADIAG_ALPHABET_PROTEIN)
        return self->alphabet;
    if (doubtful && self->request.scoring.wildcards)
        return ADIAG_ALPHABET_DNA;
    if (doubtful &&
        !warn(self, PyUnicode_FromFormat("the letters may be DNA or protein, and were taken for "
                                         "%s; say which with alphabet=",
                                         guess == ADIAG_ALPHABET_DNA ? "DNA" : "protein")))
        return ADIAG_ALPHABET_AUTO;
    return guess;
}

const adiag_scoring *settings_scoring_for(settings_object *self, const adiag_batch *batch,
                                          adiag_alphabet of_targets)
{
    const adiag_sample query = {"the query", batch->queries, batch->query_count,
                                ADIAG_ALPHABET_AUTO};
    const adiag_sample target = {"the target", batch->targets, batch->target_count, of_targets};
    const adiag_alphabet alphabet = alphabet_for(self, &query, &target);
    if (alphabet == ADIAG_ALPHABET_DNA)
        return settings_scoring(self, alphabet,
                                adiag_guess_wildcards(&self->request, &query, &target));
    return alphabet ? settings_scoring(self, alphabet, self->request.scoring.wildcards) : NULL;
}

PyType_Spec settings_spec = {
    "antidiag._native.Settings", sizeof(settings_object), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, settings_new}, {Py_tp_dealloc, settings_dealloc}, {0}}};
