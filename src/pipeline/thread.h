/* Starting the thread of a stage of the pipeline: a reader or the writer. */
#ifndef PIPELINE_THREAD_H
#define PIPELINE_THREAD_H

#include "base/status.h"

#include <pthread.h>
#include <string.h>

static inline adiag_status start_thread(pthread_t *thread, void *(*run)(void *), void *argument,
                                        adiag_error *error)
{
    /* The usual 8 MiB each would count against `ulimit -v`. */
    enum { STACK_BYTES = 1 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    if (failure)
        return FAIL(error, ADIAG_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
    return ADIAG_OK;
}

#endif
