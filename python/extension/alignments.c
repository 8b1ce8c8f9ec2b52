/* Alignment and Results. The alignments of a call stay as the library left them, and become Python
 * objects only one by one as they are asked for. Each then owns all that it needs, and so outlives
 * its call and its aligner. */
#include "native.h"

#include <structmember.h>

/* An alignment with all that its figures depend on. */
typedef struct result_row {
    adiag_alignment alignment;
    adiag_sequence query, target;
    PyObject *query_owner, *target_owner;
    call_setup setup;
} result_row;

/* ---- Figures. One table serves an Alignment's attributes and the columns of an array. ---- */

typedef struct row_figure {
    const char *name;
    double (*read)(const result_row *row); /* NaN for a figure that the scoring lacks */
    bool whole;                            /* an integer */
    bool rated;                            /* missing unless a search is asked for it */
    bool traced;                           /* missing under score_only */
    const char *meaning;
} row_figure;

#define READER(name, value)                          \
    static double read_##name(const result_row *row) \
    {                                                \
        return (double)(value);                      \
    }

static bool require_traced(const result_row *row)
{
    const bool score_only = row->setup.settings->request.options.score_only;
    if (score_only)
        PyErr_SetString(PyExc_AttributeError, "score_only leaves out the spans and the columns");
    return !score_only;
}

static bool require_figure(const result_row *row, const row_figure *figure)
{
    if (figure->rated &&
        !(row->setup.settings->request.options.mapping_quality && row->setup.database_sequences)) {
        PyErr_SetString(PyExc_AttributeError, "mapq needs a search with mapping_quality=True");
        return false;
    }
    return !figure->traced || require_traced(row);
}

static adiag_statistics statistics_of(const result_row *row)
{
    return adiag_alignment_statistics(row->setup.scoring, &row->alignment, &row->query,
                                      &row->target, row->setup.database_letters,
                                      row->setup.database_sequences);
}

static adiag_identity_of identity_of(const result_row *row)
{
    const adiag_identity_of given = row->setup.settings->request.filter.identity_of;
    return given == ADIAG_IDENTITY_OF_DEFAULT
               ? adiag_scoring_describe(row->setup.scoring)->identity_of
               : given;
}

READER(query, row->alignment.query)
READER(target, row->alignment.target)
READER(query_length, row->query.length)
READER(target_length, row->target.length)
READER(score, row->alignment.score)
READER(reverse, row->alignment.reverse)
READER(frame, row->alignment.frame)
READER(query_start, row->alignment.query_start)
READER(query_end, row->alignment.query_end)
READER(target_start, row->alignment.target_start)
READER(target_end, row->alignment.target_end)
READER(matches, adiag_count_columns(&row->alignment).matches)
READER(mismatches, adiag_count_columns(&row->alignment).mismatches)
READER(gap_opens, adiag_count_columns(&row->alignment).gap_opens)
READER(gap_letters, adiag_count_columns(&row->alignment).gap_letters)
READER(identity, adiag_percent(adiag_identity(&row->alignment, identity_of(row), row->query.length,
                                              row->target.length)))
READER(similarity, adiag_percent(adiag_similarity(row->setup.scoring, &row->alignment,
                                                  identity_of(row), &row->query, &row->target)))
READER(query_coverage, adiag_percent(adiag_query_coverage(&row->alignment, row->query.length)))
READER(target_coverage, adiag_percent(adiag_target_coverage(&row->alignment, row->target.length)))
READER(evalue, statistics_of(row).evalue)
READER(bit_score, statistics_of(row).bit_score)
READER(mapq, row->alignment.mapping_quality)

#define FIGURE(id, ...)                             \
    {                                               \
        .name = #id, .read = read_##id, __VA_ARGS__ \
    }
static const row_figure row_figures[] = {
    FIGURE(query, .whole = true, .meaning = "The query's index in its list."),
    FIGURE(target, .whole = true, .meaning = "The target's index in its list."),
    FIGURE(query_length, .whole = true, .meaning = "The letters of the whole query."),
    FIGURE(target_length, .whole = true, .meaning = "The letters of the whole target."),
    FIGURE(score, .meaning = "The scores of the letter pairs, less the gaps."),
    FIGURE(reverse, .whole = true, .meaning = "1 if the query's reverse complement aligned."),
    FIGURE(frame, .whole = true, .meaning = "Of translated DNA: 1 to 3, or -1 to -3. Else 0."),
    FIGURE(query_start, .whole = true, .traced = true, "From 0, on the forward strand."),
    FIGURE(query_end, .whole = true, .traced = true, "Past the last aligned letter."),
    FIGURE(target_start, .whole = true, .traced = true, "From 0."),
    FIGURE(target_end, .whole = true, .traced = true,
           "Past the last aligned letter; above target_length across a circle's origin."),
    FIGURE(matches, .whole = true, .traced = true, "Columns of equal letters."),
    FIGURE(mismatches, .whole = true, .traced = true, "Columns of different letters."),
    FIGURE(gap_opens, .whole = true, .traced = true, "Gaps in either sequence."),
    FIGURE(gap_letters, .whole = true, .traced = true, "Letters against a gap."),
    FIGURE(identity, .traced = true, "Matches, in percent of what identity_of names."),
    FIGURE(similarity, .traced = true, "As identity, with mismatches that score above zero."),
    FIGURE(query_coverage, .traced = true, "The aligned part of the query, in percent."),
    FIGURE(target_coverage, .traced = true, "The aligned part of the target, in percent."),
    FIGURE(evalue, .meaning = "For the targets of a search, or else for this one alone. "
                              "None if the scoring has no statistics."),
    FIGURE(bit_score, .meaning = "None if the scoring has no statistics."),
    FIGURE(mapq, .whole = true, .rated = true, .meaning = "0 to 60, and 0 in a secondary row."),
};

/* ---- Alignment ---- */

typedef struct alignment_object {
    PyObject base;
    result_row row;
} alignment_object;

static PyObject *alignment_copy(const result_row *row)
{
    static PyObject *kind;
    if (!kind && !(kind = import_from("antidiag._alignment", "Alignment")))
        return NULL;
    const size_t bytes = row->alignment.cigar_length * sizeof(adiag_run);
    adiag_run *runs = PyMem_Malloc(bytes);
    alignment_object *self =
        runs ? (alignment_object *)PyType_GenericAlloc((PyTypeObject *)kind, 0) : NULL;
    if (!self) {
        PyMem_Free(runs);
        return PyErr_NoMemory();
    }
    if (bytes)
        memcpy(runs, row->alignment.cigar, bytes);
    self->row = *row;
    self->row.alignment.cigar = runs;
    Py_INCREF(row->query_owner);
    Py_INCREF(row->target_owner);
    Py_INCREF((PyObject *)row->setup.settings);
    return (PyObject *)self;
}

static void alignment_dealloc(alignment_object *self)
{
    PyMem_Free((void *)self->row.alignment.cigar);
    Py_DECREF(self->row.query_owner);
    Py_DECREF(self->row.target_owner);
    Py_DECREF((PyObject *)self->row.setup.settings);
    object_free(self);
}

static const result_row *row_of(PyObject *self)
{
    return &((alignment_object *)self)->row;
}

static PyObject *get_figure(PyObject *self, void *closure)
{
    const row_figure *figure = closure;
    if (!require_figure(row_of(self), figure))
        return NULL;
    const double value = figure->read(row_of(self));
    if (isnan(value))
        Py_RETURN_NONE;
    return figure->whole ? PyLong_FromDouble(value) : PyFloat_FromDouble(value);
}

typedef enum text_kind { CIGAR_TEXT, QUERY_TEXT, TARGET_TEXT, MATCH_TEXT } text_kind;

static size_t write_text(const result_row *row, text_kind kind, char *out)
{
    const adiag_alignment *alignment = &row->alignment;
    switch (kind) {
    case CIGAR_TEXT:
        return adiag_cigar_string(alignment, out);
    case QUERY_TEXT:
        return adiag_gapped_query(alignment, &row->query, out);
    case TARGET_TEXT:
        return adiag_gapped_target(alignment, &row->target, out);
    default:
        return adiag_match_line(row->setup.scoring, alignment, &row->query, &row->target, out);
    }
}

static PyObject *get_text(PyObject *self, void *closure)
{
    const result_row *row = row_of(self);
    const text_kind kind = *(text_kind *)closure;
    if (!require_traced(row))
        return NULL;
    char *bytes = PyMem_Malloc(kind == CIGAR_TEXT ? row->alignment.cigar_length * ADIAG_RUN_BYTES
                                                  : adiag_count_columns(&row->alignment).all);
    if (!bytes)
        return PyErr_NoMemory();
    PyObject *text = PyUnicode_FromStringAndSize(bytes, (Py_ssize_t)write_text(row, kind, bytes));
    PyMem_Free(bytes);
    return text;
}

static PyObject *get_role(PyObject *self, void *closure)
{
    (void)closure;
    static const char *const names[] = {[ADIAG_ROLE_PRIMARY] = "primary",
                                        [ADIAG_ROLE_SECONDARY] = "secondary",
                                        [ADIAG_ROLE_SUPPLEMENTARY] = "supplementary"};
    return PyUnicode_FromString(names[row_of(self)->alignment.role]);
}

static bool add_difference(void *list, const adiag_difference *difference)
{
    PyObject *spans = Py_BuildValue("nnnn", difference->target_start, difference->target_end,
                                    difference->query_start, difference->query_end);
    const bool added = spans && PyList_Append(list, spans) == 0;
    Py_XDECREF(spans);
    return added;
}

static PyObject *list_differences(PyObject *self, PyObject *unused)
{
    (void)unused;
    const result_row *row = row_of(self);
    if (adiag_scoring_describe(row->setup.scoring)->alphabet != ADIAG_ALPHABET_DNA)
        return PyErr_Format(PyExc_ValueError, "differences are listed only for DNA");
    PyObject *list = require_traced(row) ? PyList_New(0) : NULL;
    if (list &&
        !adiag_visit_differences(&row->alignment, &row->query, &row->target, add_difference, list))
        Py_CLEAR(list);
    return list;
}

static PyObject *pretty(PyObject *self, PyObject *arguments)
{
    const result_row *row = row_of(self);
    const call_setup *setup = &row->setup;
    const adiag_request *request = &setup->settings->request;
    adiag_pretty shown = {.scoring = setup->scoring,
                          .alignment = &row->alignment,
                          .query = {NULL, row->query, 0, row->query.length},
                          .target = {NULL, row->target, 0, row->target.length},
                          .statistics = setup->database_sequences ? statistics_of(row)
                                                                  : (adiag_statistics){NAN, NAN},
                          .identity_of = identity_of(row),
                          .score_only = request->options.score_only};
    int colour = 0;
    if (!PyArg_ParseTuple(arguments, "ssp", &shown.query.name, &shown.target.name, &colour))
        return NULL;
    shown.colour = colour;
    char *bytes = PyMem_Malloc(adiag_pretty_room(&shown));
    if (!bytes)
        return PyErr_NoMemory();
    /* The last blank line only parts it from the next alignment. */
    PyObject *text =
        PyUnicode_FromStringAndSize(bytes, (Py_ssize_t)adiag_pretty_text(&shown, bytes) - 1);
    PyMem_Free(bytes);
    return text;
}

/* Pickles outlive a release, so a new field goes at the end, and is optional. A run is saved as its
 * length times 256 plus its letter. */
static PyObject *save_state(PyObject *self, PyObject *unused)
{
    (void)unused;
    const result_row *row = row_of(self);
    const adiag_alignment *found = &row->alignment;
    const adiag_scoring_values *scoring = adiag_scoring_describe(row->setup.scoring);
    PyObject *runs = PyTuple_New((Py_ssize_t)found->cigar_length);
    for (size_t at = 0; runs && at < found->cigar_length; at++) {
        PyObject *run = PyLong_FromLongLong(found->cigar[at].length * 256LL + found->cigar[at].op);
        if (!run || PyTuple_SetItem(runs, (Py_ssize_t)at, run) < 0)
            Py_CLEAR(runs);
    }
    return Py_BuildValue(
        "OOOOiKKnndiinnnnNii(IIII)B", Py_TYPE(self), row->setup.settings, row->query_owner,
        row->target_owner, scoring->sides, row->setup.database_letters,
        row->setup.database_sequences, found->query, found->target, found->score, found->reverse,
        found->role, found->query_start, found->query_end, found->target_start, found->target_end,
        runs, scoring->wildcards, found->frame, found->unknown.matched, found->unknown.mismatched,
        found->unknown.inserted, found->unknown.deleted, found->mapping_quality);
}

PyObject *restore_alignment(PyObject *module, PyObject *arguments)
{
    (void)module;
    result_row row = {0};
    adiag_alignment *found = &row.alignment;
    PyObject *kind = NULL, *saved_runs = NULL;
    int sides = 0, reverse = 0, role = 0, wildcards = -1, frame = 0;
    if (!PyArg_ParseTuple(
            arguments, "OOOOiKKnndpinnnnO!|ii(IIII)B", &kind, &row.setup.settings, &row.query_owner,
            &row.target_owner, &sides, &row.setup.database_letters, &row.setup.database_sequences,
            &found->query, &found->target, &found->score, &reverse, &role, &found->query_start,
            &found->query_end, &found->target_start, &found->target_end, &PyTuple_Type, &saved_runs,
            &wildcards, &frame, &found->unknown.matched, &found->unknown.mismatched,
            &found->unknown.inserted, &found->unknown.deleted, &found->mapping_quality) ||
        !borrow_letters(row.query_owner, &row.query) ||
        !borrow_letters(row.target_owner, &row.target) ||
        !(row.setup.scoring =
              settings_scoring(row.setup.settings, (adiag_alphabet)sides,
                               wildcards < 0 ? row.setup.settings->request.scoring.wildcards
                                             : (adiag_wildcards)wildcards)))
        return NULL;
    found->reverse = reverse;
    found->role = (adiag_role)role & 3;
    found->frame = (int8_t)frame;
    found->genetic_code = adiag_scoring_describe(row.setup.scoring)->genetic_code & 127;
    found->dna_query = sides == ADIAG_ALPHABET_DNA_PROTEIN;
    found->cigar_length = (size_t)PyTuple_Size(saved_runs);
    adiag_run *runs = new_array(found->cigar_length, sizeof *runs);
    for (size_t at = 0; runs && at < found->cigar_length; at++) {
        const long long run = PyLong_AsLongLong(PyTuple_GetItem(saved_runs, (Py_ssize_t)at));
        runs[at] = (adiag_run){(uint32_t)(run / 256), (char)(run % 256)};
    }
    found->cigar = runs;
    PyObject *restored = !runs || PyErr_Occurred() ? NULL : alignment_copy(&row);
    free(runs);
    return restored;
}

static PyGetSetDef attributes[] = {
    [COUNT_OF(row_figures)] =
        {"cigar", get_text, NULL,
         "Such as 12=1X3I, along the target. I is query letters against a gap, and D "
         "target letters. Empty if nothing aligns.",
         &(text_kind){CIGAR_TEXT}},
    {"query_aligned", get_text, NULL,
     "The query's row, on the strand that aligned, with - for gaps.", &(text_kind){QUERY_TEXT}},
    {"target_aligned", get_text, NULL, "The target's row.", &(text_kind){TARGET_TEXT}},
    {"match_line", get_text, NULL,
     "| for a match, : for a mismatch that scores above zero, . for another, a blank for a gap.",
     &(text_kind){MATCH_TEXT}},
    {"role", get_role, NULL, "primary, secondary or supplementary, as in SAM.", NULL},
    {0}};

void list_alignment_attributes(void)
{
    for (size_t index = 0; index < COUNT_OF(row_figures); index++) {
        const row_figure *figure = &row_figures[index];
        attributes[index] =
            (PyGetSetDef){figure->name, get_figure, NULL, figure->meaning, (void *)figure};
    }
}

static PyMemberDef members[] = {
    {"_query", T_OBJECT_EX, offsetof(alignment_object, row.query_owner), READONLY, NULL},
    {"_target", T_OBJECT_EX, offsetof(alignment_object, row.target_owner), READONLY, NULL},
    {"_searched", T_ULONGLONG, offsetof(alignment_object, row.setup.database_sequences), READONLY,
     NULL},
    {0}};

static PyMethodDef methods[] = {{"_differences", list_differences, METH_NOARGS, NULL},
                                {"_pretty", pretty, METH_VARARGS, NULL},
                                {"_state", save_state, METH_NOARGS, NULL},
                                {0}};

PyType_Spec alignment_spec = {"antidiag._native.Alignment", sizeof(alignment_object), 0,
                              Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE |
                                  Py_TPFLAGS_DISALLOW_INSTANTIATION,
                              (PyType_Slot[]){{Py_tp_dealloc, alignment_dealloc},
                                              {Py_tp_getset, attributes},
                                              {Py_tp_members, members},
                                              {Py_tp_methods, methods},
                                              {0}}};

/* ---- Results ---- */

PyObject *results_copy(results_object *self)
{
    results_object *copy = (results_object *)PyType_GenericAlloc(results_type, 0);
    if (!copy)
        return NULL;
    *copy = (results_object){copy->base, self->found, self->setup, self->queries, self->targets};
    self->found = NULL;
    Py_INCREF((PyObject *)copy->setup.settings);
    Py_INCREF((PyObject *)copy->queries);
    Py_INCREF((PyObject *)copy->targets);
    return (PyObject *)copy;
}

static void results_dealloc(results_object *self)
{
    adiag_results_free(self->found);
    Py_DECREF((PyObject *)self->setup.settings);
    Py_DECREF((PyObject *)self->queries);
    Py_DECREF((PyObject *)self->targets);
    object_free(self);
}

static result_row row_at(const results_object *self, size_t index)
{
    const adiag_alignment *found = adiag_results_get(self->found, index);
    return (result_row){*found,
                        self->queries->items[found->query],
                        self->targets->items[found->target],
                        self->queries->owners[found->query],
                        self->targets->owners[found->target],
                        self->setup};
}

/* Of Results, or of a list of alignments. */
static result_row row_in(PyObject *rows, Py_ssize_t index)
{
    return Py_IS_TYPE(rows, results_type) ? row_at((results_object *)rows, (size_t)index)
                                          : ((alignment_object *)PyList_GetItem(rows, index))->row;
}

static Py_ssize_t results_length(results_object *self)
{
    return (Py_ssize_t)adiag_results_count(self->found);
}

PyObject *results_item(results_object *self, Py_ssize_t index)
{
    if ((size_t)index >= adiag_results_count(self->found))
        return PyErr_Format(PyExc_IndexError, "alignment index out of range");
    const result_row row = row_at(self, (size_t)index);
    return alignment_copy(&row);
}

PyObject *figure_column(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "Os", &rows, &name))
        return NULL;
    const row_figure *figure = row_figures;
    while (strcmp(name, figure->name) != 0)
        if (++figure == row_figures + COUNT_OF(row_figures))
            Py_RETURN_NONE;
    const Py_ssize_t count = PyObject_Size(rows);
    double *values = NULL;
    PyObject *column = new_doubles((size_t)count, 1, &values);
    for (Py_ssize_t index = 0; column && index < count; index++) {
        const result_row row = row_in(rows, index);
        if (require_figure(&row, figure))
            values[index] = figure->read(&row);
        else
            Py_CLEAR(column);
    }
    return Py_BuildValue("NN", column, PyBool_FromLong(figure->whole));
}

PyObject *summarize(PyObject *module, PyObject *alignments)
{
    (void)module;
    result_row row = row_in(alignments, 0);
    if (!require_traced(&row))
        return NULL;
    adiag_summary *summary = NULL;
    adiag_error error;
    adiag_status status = adiag_summary_create(row.query.length, row.target.length,
                                               identity_of(&row), &summary, &error);
    for (Py_ssize_t index = 0; status == ADIAG_OK && index < PyList_Size(alignments); index++) {
        row = row_in(alignments, index);
        status = adiag_summary_add_known(summary, &row.alignment, &row.query, &row.target, &error);
    }
    const adiag_summary_values *values = adiag_summary_describe(summary);
    PyObject *figures =
        succeeded(status, &error)
            ? Py_BuildValue("nddd", values->alignments, adiag_percent(values->query_coverage),
                            adiag_percent(values->target_coverage), adiag_percent(values->identity))
            : NULL;
    adiag_summary_free(summary);
    return figures;
}

PyType_Spec results_spec = {"antidiag._native.Results", sizeof(results_object), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                            (PyType_Slot[]){{Py_tp_dealloc, results_dealloc},
                                            {Py_sq_length, results_length},
                                            {Py_sq_item, results_item},
                                            {0}}};
