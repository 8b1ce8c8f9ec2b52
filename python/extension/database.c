#include "database.h"

#include "context.h"
#include "results.h"

PyTypeObject *database_type;

typedef struct database_object {
    PyObject base;
    context_object *context;
    sequences_object *targets;
    call_setup setup;
    held_database *held;
} database_object;

typedef struct database_search {
    database_object *database;
    const sequences_object *queries;
    const adiag_request *request;
    adiag_results *found;
    adiag_advice advice;
} database_search;

/* Makes the library's handle, unless this process has already. */
static adiag_status run_load(adiag_context *context, void *arguments, adiag_error *error)
{
    const database_object *self = arguments;
    held_database *held = self->held;
    if (held->handle && held->generation == self->context->generation)
        return ADIAG_OK;
    held->generation = self->context->generation;
    return adiag_database_create(context, self->setup.scoring, self->targets->items,
                                 self->targets->count, &held->handle, error);
}

static adiag_status run_search(adiag_context *context, void *arguments, adiag_error *error)
{
    database_search *self = arguments;
    const adiag_batch batch = batch_of(self->queries, self->database->targets);
    adiag_status status = run_load(context, self->database, error);
    if (status == ADIAG_OK)
        status = adiag_advise_on_batch(self->request, NULL, self->database->setup.scoring, &batch,
                                       NULL, NULL, &self->advice, error);
    if (status != ADIAG_OK)
        return status;
    return adiag_database_search(self->database->held->handle, self->queries->items,
                                 self->queries->count, &self->request->options, &self->found,
                                 error);
}

/* Database(context, settings, targets) */
static PyObject *database_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    context_object *context = NULL;
    settings_object *settings = NULL;
    sequences_object *targets = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!O!", context_type, &context, settings_type, &settings,
                          sequences_type, &targets))
        return NULL;
    const adiag_batch alone = batch_of(targets, targets);
    const adiag_scoring *scoring = settings_scoring_for(settings, &alone, ADIAG_ALPHABET_AUTO);
    if (!scoring)
        return NULL;
    held_database *held = calloc(1, sizeof *held);
    database_object *self = held ? object_new(type) : NULL;
    if (!self) {
        free(held);
        return PyErr_NoMemory();
    }
    held->scoring_owner = Py_NewRef((PyObject *)settings);
    Py_INCREF((PyObject *)context);
    Py_INCREF((PyObject *)targets);
    const call_setup setup = {settings, scoring, targets->letters, targets->count};
    *self = (database_object){self->base, context, targets, setup, held};
    return (PyObject *)self;
}

static void database_dealloc(database_object *self)
{
    context_drop_database(self->context, self->held);
    Py_DECREF((PyObject *)self->context);
    Py_DECREF((PyObject *)self->targets);
    object_free(self);
}

static PyObject *database_load(database_object *self, PyObject *unused)
{
    (void)unused;
    const library_call call = {run_load, self, (double)self->targets->letters * OVERHEAD_LETTERS,
                               NULL};
    return context_run(self->context, &call) ? Py_NewRef(Py_None) : NULL;
}

/* search(settings, queries, progress, kind): the settings must score as the database's do. */
static PyObject *search(database_object *self, PyObject *arguments)
{
    call_setup setup = self->setup;
    sequences_object *queries = NULL;
    PyObject *progress = NULL, *kind = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!OO", settings_type, &setup.settings, sequences_type,
                          &queries, &progress, &kind))
        return NULL;
    /* This refuses queries of the other alphabet. */
    const adiag_batch batch = batch_of(queries, self->targets);
    const adiag_alphabet alphabet = adiag_scoring_describe(self->setup.scoring)->alphabet;
    if (!settings_scoring_for(setup.settings, &batch, alphabet))
        return NULL;
    setup.scoring = settings_scoring(setup.settings, alphabet);
    database_search search = {
        .database = self, .queries = queries, .request = &setup.settings->request};
    const library_call call = {run_search, &search, product_cells(queries, self->targets),
                               progress};
    if (setup.scoring && settings_suit(setup.settings, setup.scoring, true) &&
        context_run(self->context, &call) &&
        settings_advise(setup.settings, &search.advice, search.found))
        return results_wrap(search.found, kind, &setup, queries, self->targets);
    adiag_results_free(search.found);
    return NULL;
}

static PyMethodDef methods[] = {{"load", (PyCFunction)database_load, METH_NOARGS, NULL},
                                {"search", (PyCFunction)search, METH_VARARGS, NULL},
                                {0}};

PyType_Spec database_spec = {"antidiag._native.Database", sizeof(database_object), 0,
                             Py_TPFLAGS_DEFAULT,
                             (PyType_Slot[]){{Py_tp_new, database_new},
                                             {Py_tp_dealloc, database_dealloc},
                                             {Py_tp_methods, methods},
                                             {0}}};
