#include "database.h"

#include "settings.h"

PyTypeObject *database_type;

adiag_status database_open(adiag_context *context, void *database, adiag_error *error)
{
    const database_object *self = database;
    held_database *held = self->held;
    if (held->handle && held->generation == self->context->generation)
        return ADIAG_OK;
    held->generation = self->context->generation;
    return adiag_database_create(context, self->scoring, self->targets->items, self->targets->count,
                                 &held->handle, error);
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
    *self = (database_object){self->base, context, targets, scoring, held};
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
    const library_call call = {database_open, self,
                               (double)self->targets->letters * OVERHEAD_LETTERS, NULL};
    return context_run(self->context, &call) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef methods[] = {{"load", (PyCFunction)database_load, METH_NOARGS, NULL},

                                {0}};

PyType_Spec database_spec = {"antidiag._native.Database", sizeof(database_object), 0,
                             Py_TPFLAGS_DEFAULT,
                             (PyType_Slot[]){{Py_tp_new, database_new},
                                             {Py_tp_dealloc, database_dealloc},
                                             {Py_tp_methods, methods},
                                             {0}}};
