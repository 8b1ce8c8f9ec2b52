/* Results: the alignments of one call. They stay as the library left them, and become Python
 * objects only one by one as they are asked for. */
#include "native.h"

PyTypeObject *results_type;

typedef struct results_object {
    PyObject base;
    adiag_results *found;
    PyObject *kind;
    call_setup setup;
    sequences_object *queries, *targets;
} results_object;

PyObject *results_wrap(adiag_results *found, PyObject *kind, const call_setup *setup,
                       sequences_object *queries, sequences_object *targets)
{
    results_object *self = object_new(results_type);
    if (!self) {
        adiag_results_free(found);
        return NULL;
    }
    *self = (results_object){self->base, found, Py_NewRef(kind), *setup, queries, targets};
    Py_INCREF((PyObject *)setup->settings);
    Py_INCREF((PyObject *)queries);
    Py_INCREF((PyObject *)targets);
    return (PyObject *)self;
}

static void results_dealloc(results_object *self)
{
    adiag_results_free(self->found);
    Py_DECREF(self->kind);
    Py_DECREF((PyObject *)self->setup.settings);
    Py_DECREF((PyObject *)self->queries);
    Py_DECREF((PyObject *)self->targets);
    object_free(self);
}

/* The row of Results or of a list of alignments, valid while they are. */
static bool borrow_row(PyObject *rows, Py_ssize_t index, result_row *row)
{
    if (!Py_IS_TYPE(rows, results_type)) {
        PyObject *item = PyList_GetItem(rows, index);
        if (!item || !has_type(item, alignment_type))
            return false;
        *row = ((alignment_object *)item)->row;
        return true;
    }
    const results_object *self = (results_object *)rows;
    const adiag_alignment *found = adiag_results_get(self->found, (size_t)index);
    if (!found) {
        PyErr_SetString(PyExc_IndexError, "alignment index out of range");
        return false;
    }
    *row = (result_row){*found,
                        self->queries->items[found->query],
                        self->targets->items[found->target],
                        self->queries->owners[found->query],
                        self->targets->owners[found->target],
                        self->setup};
    return true;
}

static Py_ssize_t results_length(results_object *self)
{
    return (Py_ssize_t)adiag_results_count(self->found);
}

static PyObject *results_item(results_object *self, Py_ssize_t index)
{
    result_row row;
    return borrow_row((PyObject *)self, index, &row) ? alignment_copy(self->kind, &row) : NULL;
}

static PyObject *read_column(PyObject *rows, const row_figure *figure)
{
    const Py_ssize_t count = PyObject_Size(rows);
    double *values = NULL;
    PyObject *column = count < 0 ? NULL : new_doubles((size_t)count, 1, &values);
    for (Py_ssize_t index = 0; column && index < count; index++) {
        result_row row;
        if (borrow_row(rows, index, &row) && require_figure(&row, figure))
            values[index] = figure->read(&row);
        else
            Py_CLEAR(column);
    }
    return column ? Py_BuildValue("NN", column, PyBool_FromLong(figure->whole)) : NULL;
}

PyObject *figure_column(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "Os", &rows, &name))
        return NULL;
    for (size_t index = 0; index < FIGURE_COUNT; index++)
        if (strcmp(name, row_figures[index].name) == 0)
            return read_column(rows, &row_figures[index]);
    Py_RETURN_NONE;
}

PyObject *summarize(PyObject *module, PyObject *alignments)
{
    (void)module;
    result_row row;
    if (!borrow_row(alignments, 0, &row) || !require_traced(&row))
        return NULL;
    adiag_summary *summary = NULL;
    adiag_error error;
    bool going = succeeded(adiag_summary_create(row.query.length, row.target.length,
                                                identity_of(&row), &summary, &error),
                           &error);
    for (Py_ssize_t index = 0; going && index < PyObject_Size(alignments); index++)
        going = borrow_row(alignments, index, &row) &&
                succeeded(adiag_summary_add_known(summary, &row.alignment, &row.query, &row.target,
                                                  &error),
                          &error);
    PyObject *figures = NULL;
    if (going) {
        const adiag_summary_values *values = adiag_summary_describe(summary);
        figures =
            Py_BuildValue("nddd", values->alignments, adiag_percent(values->query_coverage),
                          adiag_percent(values->target_coverage), adiag_percent(values->identity));
    }
    adiag_summary_free(summary);
    return figures;
}

PyType_Spec results_spec = {"antidiag._native.Results", sizeof(results_object), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                            (PyType_Slot[]){{Py_tp_dealloc, results_dealloc},
                                            {Py_sq_length, results_length},
                                            {Py_sq_item, results_item},
                                            {0}}};
