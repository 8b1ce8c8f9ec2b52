/* call(task, context, settings, queries, targets, progress, extra): each of an aligner's calls. A
 * short pair takes a microsecond or two, so its lists of one lie on the stack. */
#include "native.h"

/* To judge how long a call may take, each sequence counts as this much longer than it is. */
enum { OVERHEAD_LETTERS = 32 };
enum { LONGEST_UNCLEAR = 120 };

typedef struct python_call python_call;

typedef struct call_task {
    const char *name;
    PyObject *(*perform)(python_call *self);
    __typeof__(adiag_align) *find_rows;
    bool one_pair; /* the sides are str or bytes, and not Sequences */
    bool paired;
} call_task;

struct python_call {
    const call_task *task;
    context_object *context;
    PyObject *progress, *extra;
    results_object rows;
    held_database *database; /* that holds the targets, or NULL */
    adiag_batch batch;
    adiag_align_options options;
    double cells;
    const void *input; /* these two are the task's own */
    void *output;
};

static bool run(python_call *self, library_work *work)
{
    return context_run(self->context, work, self, self->cells, self->progress);
}

/* ---- Rows ---- */

static adiag_status open_database(adiag_context *context, void *call, adiag_error *error)
{
    const python_call *self = call;
    held_database *database = self->database;
    if (database->handle && database->made_by == context)
        return ADIAG_OK;
    database->made_by = context;
    return adiag_database_create(context, database->setup.scoring, self->batch.targets,
                                 self->batch.target_count, &database->handle, error);
}

static adiag_status find_rows(adiag_context *context, void *call, adiag_error *error)
{
    python_call *self = call;
    if (!self->database)
        return self->task->find_rows(context, self->rows.setup.scoring, &self->batch,
                                     &self->options, &self->rows.found, error);
    TRY(open_database(context, self, error));
    return adiag_database_search(self->database->handle, self->batch.queries,
                                 self->batch.query_count, &self->options, &self->rows.found, error);
}

static PyObject *align_pair(python_call *self)
{
    return run(self, find_rows) ? results_item(&self->rows, 0) : NULL;
}

static PyObject *score_pair(python_call *self)
{
    self->options.score_only = true;
    return run(self, find_rows) ? PyFloat_FromDouble(adiag_results_get(self->rows.found, 0)->score)
                                : NULL;
}

static PyObject *align_lists(python_call *self)
{
    if (self->options.hits != ADIAG_HITS_BEST)
        self->cells *= 1000; /* in a repeat, each hit has some of them filled again */
    return run(self, find_rows) ? results_copy(&self->rows) : NULL;
}

/* `extra` tells whether to encode it now, or at its first search. */
static PyObject *make_database(python_call *self)
{
    PyObject *capsule = hold_database(self->context, self->rows.setup);
    if (!capsule || self->extra != Py_True)
        return capsule;
    self->database = PyCapsule_GetPointer(capsule, NULL);
    self->cells = (double)self->rows.targets->letters * OVERHEAD_LETTERS;
    if (!run(self, open_database))
        Py_CLEAR(capsule);
    return capsule;
}

/* ---- Arrays ---- */

static adiag_status find_scores(adiag_context *context, void *call, adiag_error *error)
{
    const python_call *self = call;
    return adiag_score_matrix(context, self->rows.setup.scoring, &self->batch, &self->options,
                              self->output, error);
}

static PyObject *score_lists(python_call *self)
{
    double *values = NULL;
    PyObject *scores = new_doubles(self->batch.query_count, self->batch.target_count, &values);
    self->output = values;
    if (scores && !run(self, find_scores))
        Py_CLEAR(scores);
    return scores;
}

static adiag_status find_cells(adiag_context *context, void *call, adiag_error *error)
{
    const python_call *self = call;
    return adiag_dump(context, self->rows.setup.scoring, self->batch.queries, self->batch.targets,
                      self->input, self->output, error);
}

/* `extra` is (show, rows, columns), the last two as (first, last, step). */
static PyObject *dump_pair(python_call *self)
{
    static const char *const shows[] = {"h", "e", "f", "trace", "diagonal"};
    adiag_window area = ADIAG_WINDOW_INIT;
    const char *word = NULL;
    size_t show = 0;
    adiag_error error;
    if (!PyArg_ParseTuple(self->extra, "s(nnn)(nnn)", &word, &area.first_row, &area.last_row,
                          &area.row_step, &area.first_column, &area.last_column,
                          &area.column_step) ||
        !succeeded(read_word("show", word, shows, COUNT_OF(shows), &show, &error), &error))
        return NULL;
    area.show = (adiag_show)show;
    double *values = NULL;
    PyObject *cells =
        new_doubles((area.last_row - area.first_row) / area.row_step + 1,
                    (area.last_column - area.first_column) / area.column_step + 1, &values);
    self->input = &area;
    self->output = values;
    self->cells *= 100; /* a cell that is written out costs far more than one that is only filled */
    if (cells && !run(self, find_cells))
        Py_CLEAR(cells);
    return cells;
}

/* ---- Variants ---- */

static adiag_status keep_placement(void *list, const adiag_placement *placement, adiag_error *error)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *records = PyList_New((Py_ssize_t)placement->variant_count);
    for (size_t index = 0; records && index < placement->variant_count; index++) {
        const adiag_variant *found = &placement->variants[index];
        PyObject *fields = Py_BuildValue(
            "nnnssNsznns", found->target, found->position, found->end, found->ref, found->alt,
            found->quality < 0 ? Py_NewRef(Py_None) : PyLong_FromLong(found->quality),
            found->filter, found->type, placement->query, found->query_position,
            found->reverse ? "-" : "+");
        if (!fields || PyList_SetItem(records, (Py_ssize_t)index, fields) < 0)
            Py_CLEAR(records);
    }
    PyObject *both =
        Py_BuildValue("nzN", (Py_ssize_t)placement->unplaced, placement->untold, records);
    const bool kept = both && PyList_Append(list, both) == 0;
    Py_XDECREF(both);
    PyErr_Clear(); /* the status stands for it */
    PyGILState_Release(state);
    return kept ? ADIAG_OK : OUT_OF_MEMORY(error);
}

static adiag_status find_variants(adiag_context *context, void *call, adiag_error *error)
{
    const python_call *self = call;
    return adiag_place(context, self->rows.setup.scoring, &self->batch, self->input, &self->options,
                       keep_placement, self->output, error);
}

/* `extra` is Sequences of qualities, empty where a query has none. Gives for each query its count
 * of unplaced letters, its line on what is untold or None, and a list of its variants' fields. */
static PyObject *place_lists(python_call *self)
{
    const sequences_object *marks = (sequences_object *)self->extra;
    const char **qualities = new_array(self->batch.query_count, sizeof *qualities);
    for (size_t at = 0; qualities && at < self->batch.query_count; at++)
        qualities[at] =
            at < marks->count && marks->items[at].length == self->batch.queries[at].length
                ? marks->items[at].letters
                : NULL;
    PyObject *placements = qualities ? PyList_New(0) : NULL;
    self->input = qualities;
    self->output = placements;
    if (placements && !run(self, find_variants))
        Py_CLEAR(placements);
    free(qualities);
    return placements;
}

/* ---- What all of them do first ---- */

static const call_task tasks[] = {
    {"align", align_pair, adiag_align, .one_pair = true},
    {"score", score_pair, adiag_align, .one_pair = true},
    {"dump", dump_pair, .one_pair = true},
    {"product", align_lists, .find_rows = adiag_align},
    {"paired", align_lists, adiag_align, .paired = true},
    {"all-vs-all", align_lists, .find_rows = adiag_align_all_vs_all},
    {"search", align_lists, .find_rows = adiag_search}, /* `extra` may be a database's capsule */
    {"database", .perform = make_database},
    {"scores", .perform = score_lists},
    {"variants", .perform = place_lists},
    {"paired variants", place_lists, .paired = true},
};

static bool choose_scoring(python_call *self)
{
    settings_object *settings = self->rows.setup.settings;
    const adiag_scoring_values *held =
        self->database ? adiag_scoring_describe(self->database->setup.scoring) : NULL;
    const adiag_batch *batch = &self->batch;
    const adiag_sample query = {"the query", batch->queries, batch->query_count,
                                ADIAG_ALPHABET_AUTO};
    /* A database is not judged again. But oligos and peptides may take their alphabet from the
     * query, and under a matrix for protein it may still be of DNA. */
    const bool judged =
        held && self->rows.targets->longest > LONGEST_UNCLEAR && !settings->request.scoring.matrix;
    const adiag_sample target = {"the target", batch->targets, batch->target_count,
                                 judged ? held->sides : ADIAG_ALPHABET_AUTO};
    adiag_scoring_options chosen;
    const char *doubt = NULL;
    adiag_error error;
    if (!succeeded(
            adiag_request_scoring(&settings->request, &query, &target, &chosen, &doubt, &error),
            &error) ||
        (doubt && !warn(doubt)))
        return false;
    const adiag_scoring *scoring = settings_scoring(settings, chosen.alphabet, chosen.wildcards);
    const adiag_scoring_values *values = held ? adiag_scoring_describe(scoring) : NULL;
    if (values && (values->sides != held->sides || values->wildcards != held->wildcards))
        self->database = NULL; /* it was made for queries like its own sequences */
    self->rows.setup.scoring = scoring;
    return scoring != NULL;
}

/* Query i with target i. */
static bool pair_up(python_call *self)
{
    adiag_batch *batch = &self->batch;
    if (batch->query_count != batch->target_count)
        return PyErr_Format(PyExc_ValueError, "cannot pair %zu queries with %zu targets",
                            batch->query_count, batch->target_count);
    adiag_pair *pairs = new_array(batch->query_count, sizeof *pairs);
    for (size_t index = 0; pairs && index < batch->query_count; index++)
        pairs[index] = (adiag_pair){index, index};
    batch->pairs = pairs;
    batch->pair_count = batch->query_count;
    return pairs != NULL;
}

static bool advise(const python_call *self)
{
    const call_setup *setup = &self->rows.setup;
    adiag_advice advice; /* to clear all of it would show in the time of a short pair */
    advice.coverage_in_reach = false;
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        advice.lines[kind][0] = '\0';
    adiag_advise_on_request(&setup->settings->request, &advice);
    if (self->task->find_rows || self->task->perform == score_lists)
        adiag_advise_on_batch(&setup->settings->request, setup->scoring, &self->batch, NULL, NULL,
                              &advice);
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        if (*advice.lines[kind] && !warn(advice.lines[kind]))
            return false;
    return true;
}

static bool prepare(python_call *self)
{
    const sequences_object *queries = self->rows.queries, *targets = self->rows.targets;
    call_setup *setup = &self->rows.setup;
    const adiag_request *request = &setup->settings->request;
    self->batch = (adiag_batch){sizeof self->batch, queries->items, queries->count, targets->items,
                                .target_count = targets->count};
    self->options = request->options;
    self->options.circular = targets->has_circles && !request->linear ? targets->circular : NULL;
    self->cells =
        (double)(self->task->paired ? queries->longest + OVERHEAD_LETTERS
                                    : queries->letters + queries->count * OVERHEAD_LETTERS) *
        (double)(targets->letters + targets->count * OVERHEAD_LETTERS);
    const bool searching = self->task->find_rows == adiag_search;
    if (searching) {
        self->database = self->extra == Py_None ? NULL : PyCapsule_GetPointer(self->extra, NULL);
        setup->database_letters = targets->letters;
        setup->database_sequences = targets->count;
    }
    if (self->task->one_pair && !(queries->letters && targets->letters))
        return PyErr_Format(PyExc_ValueError, "the %s is empty",
                            queries->letters ? "target" : "query");
    if (!choose_scoring(self))
        return false;
    if (self->task->perform == make_database)
        return true;
    adiag_request settled;
    adiag_error error;
    return succeeded(adiag_request_settle(request, setup->scoring, searching, &settled, &error),
                     &error) &&
           (!self->task->paired || pair_up(self)) && advise(self);
}

PyObject *make_call(PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    (void)module, (void)count;
    const char *name = PyUnicode_AsUTF8AndSize(arguments[0], NULL);
    const call_task *task = tasks;
    while (strcmp(name, task->name) != 0)
        task++;
    adiag_sequence letters[2];
    PyObject *owners[2];
    bool circular[2] = {0};
    sequences_object lone[2], *sides[2];
    for (size_t at = 0; at < 2; at++) {
        lone[at] = (sequences_object){.items = &letters[at], &owners[at], &circular[at]};
        sides[at] = task->one_pair ? &lone[at] : (sequences_object *)arguments[3 + at];
        if (task->one_pair && !add_sequence(sides[at], arguments[3 + at]))
            return NULL;
    }
    python_call self = {task, (context_object *)arguments[1], arguments[5], arguments[6],
                        .rows = {.setup.settings = (settings_object *)arguments[2],
                                 .queries = sides[0],
                                 .targets = sides[1]}};
    PyObject *answer = prepare(&self) ? task->perform(&self) : NULL;
    adiag_results_free(self.rows.found);
    free((void *)self.batch.pairs);
    return answer;
}
