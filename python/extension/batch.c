/* The calls on lists. Each starts with (context, settings, queries, targets, progress), the lists
 * being Sequences. */
#include "native.h"

typedef struct list_call {
    context_object *context;
    call_setup setup;
    sequences_object *queries, *targets;
    held_database *database; /* that holds the targets, or NULL */
    adiag_batch batch;
    bool searching, all_vs_all;
    adiag_results *found;
    double *scores;
    const char **qualities;
    PyObject *placements;
    adiag_advice advice;
} list_call;

static bool choose_scoring(list_call *self)
{
    self->batch = batch_of(self->queries, self->targets);
    settings_object *settings = self->setup.settings;
    const adiag_alphabet known = self->database
                                     ? adiag_scoring_describe(self->database->scoring)->sides
                                     : ADIAG_ALPHABET_AUTO;
    self->setup.scoring = settings_scoring_for(settings, &self->batch,
                                               settings->alphabet ? ADIAG_ALPHABET_AUTO : known);
    const adiag_scoring_values *values = adiag_scoring_describe(self->setup.scoring);
    const adiag_scoring_values *held =
        self->database ? adiag_scoring_describe(self->database->scoring) : NULL;
    if (values && held && values->sides != known && !values->genetic_code)
        self->setup.scoring = settings_scoring(settings, known, held->wildcards);
    else if (values && held && (values->sides != known || values->wildcards != held->wildcards))
        self->database = NULL; /* it was made for queries like its own sequences */
    return self->setup.scoring &&
           settings_suit(self->setup.settings, self->setup.scoring, self->searching);
}

/* Gathers the advice too. */
static adiag_align_options options_for(list_call *self)
{
    const adiag_request *request = &self->setup.settings->request;
    adiag_advise_on_batch(request, self->setup.scoring, &self->batch, NULL, NULL, &self->advice);
    adiag_align_options options = request->options;
    options.circular = request->linear ? NULL : self->targets->circular;
    return options;
}

static adiag_status run_align(adiag_context *context, void *arguments, adiag_error *error)
{
    list_call *self = arguments;
    const adiag_align_options options = options_for(self);
    adiag_status status = self->database ? database_open(context, self->database, error) : ADIAG_OK;
    if (!self->database)
        status = (self->searching    ? adiag_search
                  : self->all_vs_all ? adiag_align_all_vs_all
                                     : adiag_align)(context, self->setup.scoring, &self->batch,
                                                    &options, &self->found, error);
    else if (status == ADIAG_OK)
        status = adiag_database_search(self->database->handle, self->batch.queries,
                                       self->batch.query_count, &options, &self->found, error);
    return status;
}

/* Pairs query i with target i, and bounds their cells. */
static adiag_pair *pair_up(list_call *self, double *cells)
{
    adiag_batch *batch = &self->batch;
    if (batch->query_count != batch->target_count) {
        PyErr_Format(PyExc_ValueError, "cannot pair %zu queries with %zu targets",
                     batch->query_count, batch->target_count);
        return NULL;
    }
    adiag_pair *pairs = resize_array(NULL, batch->query_count, sizeof *pairs);
    for (size_t index = 0; pairs && index < batch->query_count; index++)
        pairs[index] = (adiag_pair){index, index};
    *cells = (double)(self->queries->longest + OVERHEAD_LETTERS) *
             (double)(self->targets->letters + self->targets->count * OVERHEAD_LETTERS);
    batch->pairs = pairs;
    batch->pair_count = batch->query_count;
    return pairs;
}

PyObject *align_lists(PyObject *module, PyObject *arguments)
{
    (void)module;
    list_call self = {0};
    library_call call = {.run = run_align, .arguments = &self};
    const char *pairing = NULL;
    PyObject *kind = NULL, *database = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!OsO|O!", context_type, &self.context, settings_type,
                          &self.setup.settings, sequences_type, &self.queries, sequences_type,
                          &self.targets, &call.progress, &pairing, &kind, &PyCapsule_Type,
                          &database))
        return NULL;
    const bool paired = strcmp(pairing, "paired") == 0;
    self.searching = strcmp(pairing, "search") == 0;
    self.all_vs_all = strcmp(pairing, "all-vs-all") == 0;
    self.database = database ? PyCapsule_GetPointer(database, NULL) : NULL;
    if (!choose_scoring(&self))
        return NULL;
    call.cells = product_cells(self.queries, self.targets);
    if (self.searching) {
        self.setup.database_letters = self.targets->letters;
        self.setup.database_sequences = self.targets->count;
    }
    adiag_pair *pairs = paired ? pair_up(&self, &call.cells) : NULL;
    if (self.setup.settings->request.options.hits != ADIAG_HITS_BEST)
        call.cells *= 1000; /* in a repeat, each hit has some of them filled again */
    const bool done = (pairs || !paired) && context_run(self.context, &call);
    free(pairs);
    if (done && settings_advise(self.setup.settings, &self.advice))
        return results_wrap(self.found, kind, &self.setup, self.queries, self.targets);
    adiag_results_free(self.found);
    return NULL;
}

static adiag_status run_scores(adiag_context *context, void *arguments, adiag_error *error)
{
    list_call *self = arguments;
    const adiag_align_options options = options_for(self);
    return adiag_score_matrix(context, self->setup.scoring, &self->batch, &options, self->scores,
                              error);
}

PyObject *score_lists(PyObject *module, PyObject *arguments)
{
    (void)module;
    list_call self = {0};
    library_call call = {.run = run_scores, .arguments = &self};
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!O", context_type, &self.context, settings_type,
                          &self.setup.settings, sequences_type, &self.queries, sequences_type,
                          &self.targets, &call.progress) ||
        !choose_scoring(&self))
        return NULL;
    call.cells = product_cells(self.queries, self.targets);
    PyObject *scores = new_doubles(self.queries->count, self.targets->count, &self.scores);
    if (scores &&
        !(context_run(self.context, &call) && settings_advise(self.setup.settings, &self.advice)))
        Py_CLEAR(scores);
    return scores;
}

static adiag_status keep_placement(void *user, const adiag_placement *placement, adiag_error *error)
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
    PyObject *both = Py_BuildValue("zN", placement->untold, records);
    const bool kept = both && PyList_Append(user, both) == 0;
    Py_XDECREF(both);
    PyGILState_Release(state);
    if (!kept)
        *error = (adiag_error){"out of memory"};
    return kept ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

static adiag_status run_place(adiag_context *context, void *arguments, adiag_error *error)
{
    list_call *self = arguments;
    const adiag_align_options options = options_for(self);
    return adiag_place(context, self->setup.scoring, &self->batch, self->qualities, &options,
                       keep_placement, self->placements, error);
}

PyObject *place_lists(PyObject *module, PyObject *arguments)
{
    (void)module;
    list_call self = {0};
    library_call call = {.run = run_place, .arguments = &self};
    const sequences_object *marks = NULL;
    int paired = 0;
    if (!PyArg_ParseTuple(arguments, "O!O!O!O!OpO!", context_type, &self.context, settings_type,
                          &self.setup.settings, sequences_type, &self.queries, sequences_type,
                          &self.targets, &call.progress, &paired, sequences_type, &marks) ||
        !choose_scoring(&self) ||
        !(self.qualities = resize_array(NULL, self.queries->count, sizeof *self.qualities)))
        return NULL;
    for (size_t index = 0; index < self.queries->count; index++)
        self.qualities[index] =
            index < marks->count && marks->items[index].length == self.queries->items[index].length
                ? marks->items[index].letters
                : NULL;
    call.cells = product_cells(self.queries, self.targets);
    adiag_pair *pairs = paired ? pair_up(&self, &call.cells) : NULL;
    self.placements = pairs || !paired ? PyList_New(0) : NULL;
    if (self.placements && !context_run(self.context, &call))
        Py_CLEAR(self.placements);
    free(pairs);
    free(self.qualities);
    return self.placements;
}
