/* A database: targets that the library has checked and encoded, and may keep on a card. */
#include "native.h"

adiag_status database_open(adiag_context *context, void *database, adiag_error *error)
{
    held_database *self = database;
    if (self->handle && self->generation == self->context->generation)
        return ADIAG_OK;
    self->generation = self->context->generation;
    return adiag_database_create(context, self->scoring, self->targets->items, self->targets->count,
                                 &self->handle, error);
}

static void drop_database(PyObject *capsule)
{
    context_drop_database(PyCapsule_GetPointer(capsule, NULL));
}

PyObject *new_database(PyObject *module, PyObject *arguments)
{
    (void)module;
    held_database made = {.arguments = arguments};
    settings_object *settings = NULL;
    int encoded = 0;
    if (!PyArg_ParseTuple(arguments, "O!O!O!p", context_type, &made.context, settings_type,
                          &settings, sequences_type, &made.targets, &encoded))
        return NULL;
    const adiag_batch alone = batch_of(made.targets, made.targets);
    made.scoring = settings_scoring_for(settings, &alone, ADIAG_ALPHABET_AUTO);
    held_database *self = made.scoring ? resize_array(NULL, 1, sizeof *self) : NULL;
    PyObject *capsule = self ? PyCapsule_New(self, NULL, drop_database) : NULL;
    if (!capsule) {
        free(self);
        return NULL;
    }
    *self = made;
    Py_INCREF(arguments);
    const library_call call = {database_open, self,
                               (double)made.targets->letters * OVERHEAD_LETTERS, NULL};
    if (encoded && !context_run(made.context, &call))
        Py_CLEAR(capsule);
    return capsule;
}
