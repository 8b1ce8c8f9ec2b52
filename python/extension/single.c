/* The calls on one pair. Each starts with (context, settings, query, target), the last two being
 * str or bytes. A short pair takes a microsecond or two, so nothing is built on the way. */
#include "native.h"

typedef struct pair_call {
    context_object *context;
    result_row row;
    adiag_batch batch;
    adiag_align_options options;
    adiag_results *found;
    adiag_advice advice;
    adiag_window area;
    double *values;
} pair_call;

static bool prepare_pair(pair_call *self, PyObject *const *arguments)
{
    result_row *row = &self->row;
    row->query_owner = arguments[2];
    row->target_owner = arguments[3];
    if (!has_type(arguments[0], context_type) || !has_type(arguments[1], settings_type) ||
        !borrow_letters(row->query_owner, &row->query) ||
        !borrow_letters(row->target_owner, &row->target))
        return false;
    if (!row->query.length || !row->target.length) {
        PyErr_Format(PyExc_ValueError, "the %s is empty", row->query.length ? "target" : "query");
        return false;
    }
    self->context = (context_object *)arguments[0];
    self->batch = (adiag_batch){sizeof self->batch, &row->query, 1, &row->target, 1, NULL, 0};
    settings_object *settings = (settings_object *)arguments[1];
    row->setup = (call_setup){
        settings, settings_scoring_for(settings, &self->batch, ADIAG_ALPHABET_AUTO), 0, 0};
    return row->setup.scoring != NULL;
}

static double cells_of(const pair_call *self)
{
    return (double)self->row.query.length * (double)self->row.target.length;
}

static adiag_status run_align(adiag_context *context, void *arguments, adiag_error *error)
{
    pair_call *self = arguments;
    const result_row *row = &self->row;
    adiag_advise_on_batch(&row->setup.settings->request, row->setup.scoring, &self->batch, NULL,
                          NULL, &self->advice);
    return adiag_align(context, row->setup.scoring, &self->batch, &self->options, &self->found,
                       error);
}

PyObject *align_pair(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module;
    if (count != 6)
        return PyErr_Format(PyExc_TypeError, "align_pair takes 6 arguments");
    pair_call self;
    if (!prepare_pair(&self, arguments))
        return NULL;
    PyObject *kind = arguments[4];
    self.found = NULL;
    self.advice.coverage_in_reach = false;
    for (size_t line = 0; line < ADIAG_ADVICE_KINDS; line++)
        self.advice.lines[line][0] = '\0';
    self.options = self.row.setup.settings->request.options;
    const bool circular = is_circular(self.row.target_owner);
    self.options.circular = circular && !self.row.setup.settings->request.linear ? &circular : NULL;
    self.options.score_only |= kind == Py_None;
    const library_call call = {run_align, &self, cells_of(&self), arguments[5]};
    PyObject *answer = NULL;
    if (context_run(self.context, &call) &&
        settings_advise(self.row.setup.settings, &self.advice)) {
        self.row.alignment = *adiag_results_get(self.found, 0);
        answer = kind == Py_None ? PyFloat_FromDouble(self.row.alignment.score)
                                 : alignment_copy(kind, &self.row);
    }
    adiag_results_free(self.found);
    return answer;
}

static adiag_status run_dump(adiag_context *context, void *arguments, adiag_error *error)
{
    pair_call *self = arguments;
    return adiag_dump(context, self->row.setup.scoring, &self->row.query, &self->row.target,
                      &self->area, self->values, error);
}

PyObject *dump_pair(PyObject *module, PyObject *arguments)
{
    (void)module;
    pair_call self = {.area = ADIAG_WINDOW_INIT};
    adiag_window *area = &self.area;
    PyObject *first[4], *progress = NULL;
    if (!PyArg_ParseTuple(arguments, "OOOOi(nnn)(nnn)O", &first[0], &first[1], &first[2], &first[3],
                          &area->show, &area->first_row, &area->last_row, &area->row_step,
                          &area->first_column, &area->last_column, &area->column_step, &progress) ||
        !prepare_pair(&self, first))
        return NULL;
    const size_t rows = (area->last_row - area->first_row) / area->row_step + 1;
    const size_t columns = (area->last_column - area->first_column) / area->column_step + 1;
    PyObject *values = new_doubles(rows, columns, &self.values);
    /* A cell that is written out costs far more than one that is only filled. */
    const library_call call = {run_dump, &self, 100 * cells_of(&self), progress};
    if (values && !context_run(self.context, &call))
        Py_CLEAR(values);
    return values;
}
