/* Context: the library's context, made safe for Python's threads, its signals and fork.
 *
 * Calls take turns. A forked child has none of the context's threads, so it leaves what it
 * inherited untouched, even unfreed, and makes its own at first use.
 *
 * The library reports progress from any of its threads, but Python handles signals only on its main
 * one. So a long call runs on a thread of its own, and the caller wakes now and then to look for
 * Ctrl-C and to pass the progress on. */
#include "native.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

/* Below the first, getting the GIL back could take far longer than the call. Below the second, a
 * call is over in a fraction of a second, and on similar sequences sooner than a thread starts. */
static const double fewest_cells_without_gil = 1e5, fewest_watched_cells = 1e9;
enum { WAKE_NANOSECONDS = 50000000, SECOND_NANOSECONDS = 1000000000 };

struct context_object {
    PyObject base;
    PyObject *arguments; /* keeps the name of the CPU path */
    device_choice device;
    adiag_context_options options;
    adiag_context *handle;
    unsigned long generation; /* the forks that led to the process which owns the handle */
    pthread_mutex_t turn;
    held_database *dropped; /* to be freed when the present turn ends */

    /* The call that has the turn. */
    library_work *work;
    void *work_arguments;
    pthread_t thread;
    bool joined;
    _Atomic double done;
    atomic_bool cancelled;
    adiag_status status;
    adiag_error error;
};

static unsigned long forks;

void count_fork(void)
{
    forks++;
}

static struct timespec next_wake(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += WAKE_NANOSECONDS;
    time.tv_sec += time.tv_nsec / SECOND_NANOSECONDS;
    time.tv_nsec %= SECOND_NANOSECONDS;
    return time;
}

/* ---- Turns ---- */

static void start_afresh(context_object *self)
{
    self->handle = NULL;
    self->generation = forks;
    self->cancelled = false;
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
        if (database->made_by == self->handle && self->generation == forks)
            adiag_database_free(database->handle);
        Py_DECREF((PyObject *)database->setup.settings);
        free(database);
    }
    pthread_mutex_unlock(&self->turn);
}

/* It never waits, since the garbage collector calls it. */
static void drop_database(PyObject *capsule)
{
    held_database *database = PyCapsule_GetPointer(capsule, NULL);
    context_object *self = database->context;
    database->next = self->dropped;
    self->dropped = database;
    if (try_turn(self))
        end_turn(self);
    Py_DECREF((PyObject *)self);
}

PyObject *hold_database(context_object *context, call_setup setup)
{
    held_database *database = new_array(1, sizeof *database);
    PyObject *capsule = database ? PyCapsule_New(database, NULL, drop_database) : NULL;
    if (!capsule) {
        free(database);
        return NULL;
    }
    *database = (held_database){.context = context, .setup = setup};
    Py_INCREF((PyObject *)context);
    Py_INCREF((PyObject *)setup.settings);
    return capsule;
}

/* ---- A call ---- */

static bool note_progress(void *context, double fraction)
{
    context_object *self = context;
    atomic_store_explicit(&self->done, fraction, memory_order_relaxed);
    return !self->cancelled;
}

static bool report_progress(PyObject *progress, double done)
{
    if (progress == Py_None)
        return true;
    PyObject *returned = PyObject_CallFunction(progress, "d", done);
    Py_XDECREF(returned);
    return returned != NULL;
}

static void *do_work(void *context)
{
    context_object *self = context;
    self->status = self->work(self->handle, self->work_arguments, &self->error);
    return NULL;
}

static void cancel_and_join(void *context)
{
    context_object *self = context;
    self->cancelled = true;
    if (!self->joined)
        pthread_join(self->thread, NULL);
    self->cancelled = false;
}

static bool await_work(context_object *self, PyObject *progress)
{
    const unsigned long generation = forks;
    bool going = true;
    for (self->joined = false; going && !self->joined;) {
        const struct timespec wake = next_wake();
        PyThreadState *python = PyEval_SaveThread();
        self->joined = pthread_timedjoin_np(self->thread, NULL, &wake) != ETIMEDOUT;
        PyEval_RestoreThread(python);
        going =
            PyErr_CheckSignals() == 0 && (self->joined || report_progress(progress, self->done));
        /* A handler or the callback forked, and this is the child, which has no such thread. */
        if (forks != generation) {
            self->joined = true;
            PyErr_SetString(PyExc_RuntimeError, "the process was forked during this call");
            return false;
        }
    }
    return going;
}

/* At exit Python ends a daemon thread that asks for the GIL, and with it the stack that the call
 * works from. The clean-up handler stops the call first. */
static bool watch_work(context_object *self, PyObject *progress)
{
    volatile bool finished = false;
    pthread_cleanup_push(cancel_and_join, self);
    finished = await_work(self, progress);
    pthread_cleanup_pop(0);
    PyThreadState *python = PyEval_SaveThread();
    cancel_and_join(self);
    PyEval_RestoreThread(python);
    return finished;
}

static bool open_handle(context_object *self)
{
    return self->handle ||
           succeeded(adiag_context_create(&self->options, &self->handle, &self->error),
                     &self->error);
}

static bool run_in_turn(context_object *self, double cells, PyObject *progress)
{
    (void)note_progress(self, 0);
    if (cells < fewest_cells_without_gil) {
        do_work(self);
    } else if (cells < fewest_watched_cells ||
               pthread_create(&self->thread, NULL, do_work, self) != 0) {
        PyThreadState *python = PyEval_SaveThread();
        do_work(self);
        PyEval_RestoreThread(python);
    } else if (!watch_work(self, progress)) {
        return false;
    }
    return succeeded(self->status, &self->error) && report_progress(progress, 1);
}

bool context_run(context_object *self, library_work *work, void *arguments, double cells,
                 PyObject *progress)
{
    if (!await_turn(self))
        return false;
    self->work = work;
    self->work_arguments = arguments;
    const bool done = open_handle(self) && run_in_turn(self, cells, progress);
    end_turn(self);
    return done;
}

/* ---- The type ---- */

static bool take_options(context_object *self)
{
    const char *device = NULL, *threads = NULL, *size = NULL, *simd = NULL;
    int no_pruning = 0;
    uint64_t count = 0, bytes = 0;
    adiag_error *error = &self->error;
    if (!PyArg_ParseTuple(self->arguments, "pszzz", &no_pruning, &device, &threads, &size, &simd) ||
        !succeeded(read_device(device, &self->device, error), error) ||
        (threads &&
         !succeeded(read_count("--threads", threads, 1, INT_MAX, &count, error), error)) ||
        (size && !succeeded(read_size("--max-memory", size, &bytes, error), error)))
        return false;
    self->options = (adiag_context_options){sizeof self->options,
                                            self->device.kind,
                                            (int)count,
                                            bytes,
                                            self->device.gpus,
                                            self->device.gpu_count,
                                            simd,
                                            note_progress,
                                            self,
                                            no_pruning};
    return true;
}

static PyObject *context_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    context_object *self = (context_object *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->arguments = Py_NewRef(arguments);
    start_afresh(self);
    if (!take_options(self) || !open_handle(self))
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
    const adiag_usage *usage = open_handle(self) ? adiag_context_usage(self->handle) : NULL;
    PyObject *figures =
        usage ? Py_BuildValue("sidddddn", usage->engine, usage->threads, usage->cells,
                              usage->pruned_cells, usage->filled_cells, usage->seconds,
                              usage->kernel_seconds, (Py_ssize_t)usage->device_peak)
              : NULL;
    end_turn(self);
    return figures;
}

static PyMethodDef methods[] = {{"usage", (PyCFunction)context_usage, METH_NOARGS, NULL}, {0}};

PyType_Spec context_spec = {
    "antidiag._native.Context", sizeof(context_object), 0, Py_TPFLAGS_DEFAULT,
    (PyType_Slot[]){
        {Py_tp_new, context_new}, {Py_tp_dealloc, context_dealloc}, {Py_tp_methods, methods}, {0}}};
