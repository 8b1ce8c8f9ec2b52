#include "settings.h"

PyTypeObject *settings_type;

static const char *const alphabets[] = {[ADIAG_ALPHABET_AUTO] = "auto",
                                        [ADIAG_ALPHABET_DNA] = "dna",
                                        [ADIAG_ALPHABET_PROTEIN] = "protein"};
static const char *const wildcard_sides[] = {[ADIAG_WILDCARDS_QUERY] = "query",
                                             [ADIAG_WILDCARDS_TARGET] = "target",
                                             [ADIAG_WILDCARDS_BOTH] = "both"};
static const char *const compositions[] = {
    [ADIAG_COMPOSITION_AUTO] = "auto", [ADIAG_COMPOSITION_OFF] = "off"};
static const char *const strands[] = {[ADIAG_STRAND_FORWARD] = "forward",
                                      [ADIAG_STRAND_REVERSE] = "reverse",
                                      [ADIAG_STRAND_BOTH] = "both"};
static const char *const identities[] = {[ADIAG_IDENTITY_OF_ALIGNMENT] = "alignment",
                                         [ADIAG_IDENTITY_OF_WHOLE] = "whole",
                                         [ADIAG_IDENTITY_OF_SHORTER] = "shorter"};

static bool choose_mode(const char *word, adiag_mode *mode)
{
    const char *names[ADIAG_MODE_SEMI_GLOBAL + 1] = {0};
    for (size_t index = ADIAG_MODE_LOCAL; index <= ADIAG_MODE_SEMI_GLOBAL; index++)
        names[index] = adiag_mode_name(index - ADIAG_MODE_LOCAL);
    return CHOOSE("mode", word, names, mode);
}

/* A converter for PyArg_Parse, from a tuple of names to flags. */
static int parse_free_ends(PyObject *words, void *flags)
{
    const char *names[4];
    for (size_t index = 0; index < 4; index++)
        names[index] = adiag_free_end_name(index);
    for (Py_ssize_t at = 0; at < PyTuple_Size(words); at++) {
        const char *word = NULL;
        unsigned end = 0;
        if (!PyArg_Parse(PyTuple_GetItem(words, at), "s", &word) ||
            !CHOOSE("end", word, names, &end))
            return 0;
        *(unsigned *)flags |= 1U << end;
    }
    return !PyErr_Occurred();
}

/* The keywords that are no field of the library's as they stand. */
typedef struct setting_words {
    const char *alphabet, *mode, *wildcards, *composition, *strand, *identity_of;
    int circular, score_only, all_hits, split, max_differences;
    Py_ssize_t top; /* -1 for all */
} setting_words;

static bool apply_words(settings_object *self, const setting_words *words)
{
    adiag_scoring_options *scoring = &self->scoring_options;
    adiag_align_options *options = &self->options;
    options->strand = ADIAG_STRAND_DEFAULT;
    options->score_only = words->score_only;
    options->top = words->top < 0 ? ADIAG_TOP_ALL : (size_t)words->top;
    options->topology = words->circular ? ADIAG_CIRCULAR : ADIAG_LINEAR;
    options->hits = words->split      ? ADIAG_HITS_SPLIT
                    : words->all_hits ? ADIAG_HITS_ALL
                                      : ADIAG_HITS_BEST;
    if (words->max_differences >= 0)
        adiag_allow_differences((unsigned)words->max_differences, scoring, options, &self->filter);
    options->filter = &self->filter;
    self->identity_is_given = words->identity_of;
    return choose_mode(words->mode, &scoring->mode) &&
           CHOOSE("alphabet", words->alphabet, alphabets, &scoring->alphabet) &&
           CHOOSE("wildcards", words->wildcards, wildcard_sides, &scoring->wildcards) &&
           CHOOSE("composition", words->composition, compositions, &scoring->composition) &&
           CHOOSE("strand", words->strand, strands, &options->strand) &&
           CHOOSE("identity_of", words->identity_of, identities, &self->filter.identity_of);
}

static bool parse_keywords(settings_object *self, PyObject *arguments)
{
    static char *names[] = {
        "preset",     "matrix",       "matrix_text",  "match",       "mismatch",
        "gap_open",   "gap_extend",   "free_ends",    "alphabet",    "mode",
        "wildcards",  "composition",  "strand",       "identity_of", "circular",
        "score_only", "all_hits",     "split",        "top",         "min_score",
        "max_evalue", "min_identity", "min_coverage", "max_drop",    "max_differences",
        NULL};
    adiag_scoring_options *scoring = &self->scoring_options;
    adiag_filter *filter = &self->filter;
    setting_words words = {.top = (Py_ssize_t)self->options.top, .max_differences = -1};
    return PyArg_ParseTupleAndKeywords(
               arguments, self->keywords, "|$sssddddO&ssssssppppndddddi", names, &scoring->preset,
               &scoring->matrix, &scoring->matrix_text, &scoring->match, &scoring->mismatch,
               &scoring->gap_open, &scoring->gap_extend, parse_free_ends, &scoring->free_ends,
               &words.alphabet, &words.mode, &words.wildcards, &words.composition, &words.strand,
               &words.identity_of, &words.circular, &words.score_only, &words.all_hits,
               &words.split, &words.top, &filter->min_score, &filter->max_evalue,
               &filter->min_identity, &filter->min_coverage, &filter->max_drop,
               &words.max_differences) &&
           apply_words(self, &words);
}

static adiag_status make_scoring(settings_object *self, adiag_alphabet alphabet, adiag_error *error)
{
    adiag_scoring_options options = self->scoring_options;
    options.alphabet = alphabet;
    return adiag_scoring_create(&options, &self->scorings[alphabet], error);
}

/* Options that make a scoring as they stand fix the alphabet. Others must suit at least one. */
static bool settle_alphabet(settings_object *self)
{
    adiag_scoring *fixed = NULL;
    adiag_error error;
    adiag_status status = adiag_scoring_create(&self->scoring_options, &fixed, &error);
    if (status == ADIAG_OK) {
        self->alphabet = adiag_scoring_describe(fixed)->alphabet;
        self->scorings[self->alphabet] = fixed;
    } else if (self->scoring_options.alphabet == ADIAG_ALPHABET_AUTO &&
               !self->scoring_options.matrix) {
        status = make_scoring(self, ADIAG_ALPHABET_DNA, &error);
        if (status != ADIAG_OK && make_scoring(self, ADIAG_ALPHABET_PROTEIN, NULL) == ADIAG_OK)
            status = ADIAG_OK;
    }
    return succeeded(status, &error);
}

static PyObject *settings_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    settings_object *self = object_new(type);
    if (!self)
        return NULL;
    self->scoring_options = (adiag_scoring_options)ADIAG_SCORING_OPTIONS_INIT;
    self->options = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
    self->filter = (adiag_filter)ADIAG_FILTER_INIT;
    self->keywords = keywords ? PyDict_Copy(keywords) : PyDict_New();
    if (!self->keywords || !parse_keywords(self, arguments) || !settle_alphabet(self))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void settings_dealloc(settings_object *self)
{
    adiag_scoring_free(self->scorings[ADIAG_ALPHABET_DNA]);
    adiag_scoring_free(self->scorings[ADIAG_ALPHABET_PROTEIN]);
    Py_XDECREF(self->keywords);
    object_free(self);
}

const adiag_scoring *settings_scoring(settings_object *self, adiag_alphabet alphabet)
{
    adiag_error error;
    if (!self->scorings[alphabet] && !succeeded(make_scoring(self, alphabet, &error), &error))
        return NULL;
    return self->scorings[alphabet];
}

/* The package's subclass does it, since it can tell which frame is the user's. */
static bool warn_of_guess(settings_object *self, adiag_alphabet guess)
{
    PyObject *returned = PyObject_CallMethod((PyObject *)self, "warn_of_guess", "s",
                                             guess == ADIAG_ALPHABET_DNA ? "DNA" : "protein");
    Py_XDECREF(returned);
    return returned != NULL;
}

const adiag_scoring *settings_scoring_for(settings_object *self, const adiag_batch *batch,
                                          adiag_alphabet of_targets)
{
    if (self->alphabet != ADIAG_ALPHABET_AUTO)
        return self->scorings[self->alphabet];
    const adiag_sample query = {"the query", batch->queries, batch->query_count,
                                ADIAG_ALPHABET_AUTO};
    const adiag_sample target = {"the target", batch->targets, batch->target_count, of_targets};
    adiag_alphabet guess = ADIAG_ALPHABET_AUTO;
    bool doubtful = false;
    adiag_error error;
    if (adiag_guess_alphabet(&query, &target, &guess, &doubtful, &error) != ADIAG_OK) {
        PyErr_Format(PyExc_ValueError,
                     "%s; if they are of one kind, say which with alphabet=", error.message);
        return NULL;
    }
    if (doubtful && !warn_of_guess(self, guess))
        return NULL;
    return settings_scoring(self, guess);
}

PyType_Spec settings_spec = {
    "antidiag._native.Settings", sizeof(settings_object), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, settings_new}, {Py_tp_dealloc, settings_dealloc}, {0}}};
