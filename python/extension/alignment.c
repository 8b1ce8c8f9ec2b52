/* Alignment: one result, which owns all that it needs and so outlives its call and its aligner. */
#include "native.h"

PyTypeObject *alignment_type;

PyObject *alignment_copy(PyObject *kind, const result_row *row)
{
    if (!PyType_Check(kind) || !PyType_IsSubtype((PyTypeObject *)kind, alignment_type))
        return PyErr_Format(PyExc_TypeError, "%R is no kind of alignment", kind);
    const size_t bytes = row->alignment.cigar_length * sizeof(adiag_run);
    adiag_run *runs = PyMem_Malloc(bytes);
    alignment_object *self = runs ? object_new((PyTypeObject *)kind) : NULL;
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

/* _pretty(query_name, target_name, colour) */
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

static PyObject *get_searched(PyObject *self, void *closure)
{
    (void)closure;
    return PyBool_FromLong(row_of(self)->setup.database_sequences > 0);
}

static PyObject *get_inputs(PyObject *self, void *closure)
{
    (void)closure;
    const result_row *row = row_of(self);
    return PyTuple_Pack(2, row->query_owner, row->target_owner);
}

/* A run is saved as its length times 256 plus its letter, which needs no padding or byte order. */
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
    return Py_BuildValue("OOOiiKKnndiiinnnnN(IIII)B", row->setup.settings, row->query_owner,
                         row->target_owner, scoring->sides, scoring->wildcards,
                         row->setup.database_letters, row->setup.database_sequences, found->query,
                         found->target, found->score, found->reverse, found->frame, found->role,
                         found->query_start, found->query_end, found->target_start,
                         found->target_end, runs, found->unknown.matched, found->unknown.mismatched,
                         found->unknown.inserted, found->unknown.deleted, found->mapping_quality);
}

PyObject *restore_alignment(PyObject *module, PyObject *arguments)
{
    (void)module;
    result_row row = {0};
    adiag_alignment *found = &row.alignment;
    PyObject *kind = NULL, *saved_runs = NULL;
    int alphabet = 0, wildcards = 0, reverse = 0, frame = 0, role = 0;
    if (!PyArg_ParseTuple(arguments, "OO!OOiiKKnndpiinnnnO!(IIII)B", &kind, settings_type,
                          &row.setup.settings, &row.query_owner, &row.target_owner, &alphabet,
                          &wildcards, &row.setup.database_letters, &row.setup.database_sequences,
                          &found->query, &found->target, &found->score, &reverse, &frame, &role,
                          &found->query_start, &found->query_end, &found->target_start,
                          &found->target_end, &PyTuple_Type, &saved_runs, &found->unknown.matched,
                          &found->unknown.mismatched, &found->unknown.inserted,
                          &found->unknown.deleted, &found->mapping_quality) ||
        !borrow_letters(row.query_owner, &row.query) ||
        !borrow_letters(row.target_owner, &row.target))
        return NULL;
    row.setup.scoring =
        settings_scoring(row.setup.settings, (adiag_alphabet)alphabet, (adiag_wildcards)wildcards);
    if (!row.setup.scoring)
        return NULL;
    found->reverse = reverse;
    found->role = (adiag_role)role & 3;
    found->frame = (int8_t)frame;
    found->genetic_code = adiag_scoring_describe(row.setup.scoring)->genetic_code & 127;
    found->dna_query = alphabet == ADIAG_ALPHABET_DNA_PROTEIN;
    found->cigar_length = (size_t)PyTuple_Size(saved_runs);
    adiag_run *runs = PyMem_Calloc(found->cigar_length, sizeof *runs);
    if (!runs)
        return PyErr_NoMemory();
    for (size_t at = 0; at < found->cigar_length; at++) {
        const long long run = PyLong_AsLongLong(PyTuple_GetItem(saved_runs, (Py_ssize_t)at));
        runs[at] = (adiag_run){(uint32_t)(run / 256), (char)(run % 256)};
    }
    found->cigar = runs;
    PyObject *restored = PyErr_Occurred() ? NULL : alignment_copy(kind, &row);
    PyMem_Free(runs);
    return restored;
}

static PyGetSetDef attributes[] = {
    [FIGURE_COUNT] = {"cigar", get_text, NULL,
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
    {"_searched", get_searched, NULL, NULL, NULL},
    {"_inputs", get_inputs, NULL, NULL, NULL},
    {0}};

void list_alignment_attributes(void)
{
    for (size_t index = 0; index < FIGURE_COUNT; index++) {
        const row_figure *figure = &row_figures[index];
        attributes[index] =
            (PyGetSetDef){figure->name, get_figure, NULL, figure->meaning, (void *)figure};
    }
}

static PyMethodDef methods[] = {{"_differences", list_differences, METH_NOARGS, NULL},
                                {"_pretty", pretty, METH_VARARGS, NULL},
                                {"_state", save_state, METH_NOARGS, NULL},
                                {0}};

PyType_Spec alignment_spec = {"antidiag._native.Alignment", sizeof(alignment_object), 0,
                              Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE |
                                  Py_TPFLAGS_DISALLOW_INSTANTIATION,
                              (PyType_Slot[]){{Py_tp_dealloc, alignment_dealloc},
                                              {Py_tp_getset, attributes},
                                              {Py_tp_methods, methods},
                                              {0}}};
