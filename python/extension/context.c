/* Context: the library's context, made safe for Python's threads and for fork.
 *
 * Calls take turns. A forked child has none of the context's threads, so it leaves what it
 * inherited untouched, even unfreed, and makes its own at first use. */
#include "native.h"

#include <errno.h>

PyTypeObject *context_type;

static unsigned long forks;

static void count_fork(void)
{
    forks++;
}

bool start_counting_forks(void)
{
    return pthread_atfork(NULL, NULL, count_fork) == 0 || PyErr_NoMemory();
}

static void start_afresh(context_object *self)
{
    self->handle = NULL;
    self->generation = forks;
    self->watch.cancelled = false;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&self->turn, &kind);
    pthread_mutexattr_destroy(&kind);
}

static bool try_turn(context_object *self)
{
    if (self->generation != forks)
        start_afresh(self);
    return pthread_mutex_trylock(&self->turn) == 0;
}

static bool await_turn(context_object *self)
{
    while (!try_turn(self)) {
        const struct timespec wake = next_wake();
        PyThreadState *python = PyEval_SaveThread();
        const int failure = pthread_mutex_timedlock(&self->turn, &wake);
        PyEval_RestoreThread(python);
        if (!failure)
            break;
        if (failure == EDEADLK)
            PyErr_SetString(PyExc_RuntimeError, "an aligner cannot be used from inside its own "
                                                "call, as by a progress callback");
        if (failure == EDEADLK || PyErr_CheckSignals() < 0)
            return false;
    }
    return true;
}

static void end_turn(context_object *self)
{
    while (self->dropped) {
        held_database *database = self->dropped;
        self->dropped = database->next;
        if (database->generation == forks)
            adiag_database_free(database->handle);
        Py_DECREF(database->arguments);
        free(database);
    }
    pthread_mutex_unlock(&self->turn);
}

static bool open_handle(context_object *self)
{
    adiag_error error;
    return self->handle ||
           succeeded(adiag_context_create(&self->options, &self->handle, &error), &error);
}

bool context_run(context_object *self, const library_call *call)
{
    if (!await_turn(self))
        return false;
    const bool done = open_handle(self) && watch_run(&self->watch, self->handle, call);
    end_turn(self);
    return done;
}

void context_drop_database(held_database *database)
{
    context_object *self = database->context;
    Py_INCREF((PyObject *)self); /* the database may be its last owner */
    database->next = self->dropped;
    self->dropped = database;
    if (try_turn(self))
        end_turn(self);
    Py_DECREF((PyObject *)self);
}

/* Context(device, gpus, threads, max_memory, simd, no_pruning): `gpus` is bytes of C ints. */
static PyObject *context_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    PyObject *gpus = NULL;
    Py_ssize_t max_memory = 0;
    int no_pruning = 0;
    if (!PyArg_ParseTuple(arguments, "iSinzp", &options.device, &gpus, &options.threads,
                          &max_memory, &options.simd, &no_pruning))
        return NULL;
    context_object *self = object_new(type);
    if (!self)
        return NULL;
    options.gpus = (const int *)PyBytes_AsString(gpus);
    options.gpu_count = (size_t)PyBytes_Size(gpus) / sizeof(int);
    options.max_memory = (size_t)max_memory;
    options.no_pruning = no_pruning;
    options.progress = watch_progress;
    options.user = &self->watch;
    self->options = options;
    self->arguments = Py_NewRef(arguments);
    start_afresh(self);
    if (!open_handle(self))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void context_dealloc(context_object *self)
{
    if (self->generation == forks)
        adiag_context_free(self->handle);
    Py_DECREF(self->arguments);
    object_free(self);
}

static PyObject *context_usage(context_object *self, PyObject *unused)
{
    (void)unused;
    if (!await_turn(self))
        return NULL;
    PyObject *figures = NULL;
    if (open_handle(self)) {
        const adiag_usage *usage = adiag_context_usage(self->handle);
        figures = Py_BuildValue("sidddddn", usage->engine, usage->threads, usage->cells,
                                usage->pruned_cells, usage->filled_cells, usage->seconds,
                                usage->kernel_seconds, (Py_ssize_t)usage->device_peak);
    }
    end_turn(self);
    return figures;
}

static PyMethodDef methods[] = {{"usage", (PyCFunction)context_usage, METH_NOARGS, NULL}, {0}};

PyType_Spec context_spec = {
    "antidiag._native.Context", sizeof(context_object), 0, Py_TPFLAGS_DEFAULT,
    (PyType_Slot[]){
        {Py_tp_new, context_new}, {Py_tp_dealloc, context_dealloc}, {Py_tp_methods, methods}, {0}}};
