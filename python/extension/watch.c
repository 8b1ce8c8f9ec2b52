/* Running one call of the library so that Python stays alive meanwhile.
 *
 * The library reports progress from any of its threads, but Python handles signals only on its main
 * one. So a long call runs on a thread of its own, and the caller wakes now and then to look for
 * Ctrl-C and to pass the progress on. */
#include "native.h"

#include <errno.h>
#include <unistd.h>

/* Below the first, getting the GIL back could take far longer than the call. Below the second, a
 * call is over in a fraction of a second, and on similar sequences sooner than a thread starts. */
static const double fewest_cells_without_gil = 1e5;
static const double fewest_watched_cells = 1e9;
enum { WAKE_NANOSECONDS = 50000000, SECOND_NANOSECONDS = 1000000000 };

typedef struct running_call {
    const library_call *call;
    adiag_context *context;
    watch_state *state;
    pthread_t thread;
    bool joined;
    adiag_status status;
    adiag_error error;
} running_call;

bool watch_progress(void *state, double fraction)
{
    watch_state *self = state;
    atomic_store_explicit(&self->done, fraction, memory_order_relaxed);
    return !atomic_load_explicit(&self->cancelled, memory_order_relaxed);
}

struct timespec next_wake(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += WAKE_NANOSECONDS;
    time.tv_sec += time.tv_nsec / SECOND_NANOSECONDS;
    time.tv_nsec %= SECOND_NANOSECONDS;
    return time;
}

static void *run_call(void *argument)
{
    running_call *self = argument;
    self->status = self->call->run(self->context, self->call->arguments, &self->error);
    return NULL;
}

static bool wants_progress(const library_call *call)
{
    return call->progress && call->progress != Py_None;
}

static bool report_progress(const library_call *call, double done)
{
    if (!wants_progress(call))
        return true;
    PyObject *returned = PyObject_CallFunction(call->progress, "d", done);
    Py_XDECREF(returned);
    return returned != NULL;
}

static void cancel_and_join(void *argument)
{
    running_call *self = argument;
    self->state->cancelled = true;
    if (!self->joined)
        pthread_join(self->thread, NULL);
    self->state->cancelled = false;
}

static bool await_call(running_call *self)
{
    const pid_t process = getpid();
    while (!self->joined) {
        const struct timespec wake = next_wake();
        PyThreadState *python = PyEval_SaveThread();
        self->joined = pthread_timedjoin_np(self->thread, NULL, &wake) != ETIMEDOUT;
        PyEval_RestoreThread(python);
        const bool going = PyErr_CheckSignals() == 0 &&
                           (self->joined || report_progress(self->call, self->state->done));
        /* A handler or the callback forked, and this is the child, which has no such thread. */
        if (getpid() != process) {
            self->joined = true;
            PyErr_SetString(PyExc_RuntimeError, "the process was forked during this call");
            return false;
        }
        if (!going)
            return false;
    }
    return true;
}

/* At exit Python ends a daemon thread that asks for the GIL, and with it the stack that the call
 * works from. The clean-up handler stops the call first. */
static bool watch_call(running_call *self)
{
    volatile bool finished = false;
    pthread_cleanup_push(cancel_and_join, self);
    finished = await_call(self);
    pthread_cleanup_pop(0);
    PyThreadState *python = PyEval_SaveThread();
    cancel_and_join(self);
    PyEval_RestoreThread(python);
    return finished;
}

bool watch_run(watch_state *state, adiag_context *context, const library_call *call)
{
    running_call self;
    self.call = call;
    self.context = context;
    self.state = state;
    self.joined = false;
    (void)watch_progress(state, 0);
    if (call->cells < fewest_cells_without_gil) {
        run_call(&self);
    } else if (call->cells < fewest_watched_cells ||
               pthread_create(&self.thread, NULL, run_call, &self) != 0) {
        PyThreadState *python = PyEval_SaveThread();
        run_call(&self);
        PyEval_RestoreThread(python);
    } else if (!watch_call(&self)) {
        return false;
    }
    return succeeded(self.status, &self.error) && report_progress(call, 1);
}
