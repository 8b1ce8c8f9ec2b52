#include "base/workers.h"

#include "base/machine.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/status.h"

#include <pthread.h>
#include <stdlib.h>

/* One call of workers_run. `next` and `stopped` are atomic; the pool's lock guards the rest. */
typedef struct run {
    worker_task task;
    void *shared;
    size_t count, next;
    bool stopped;
    int wanted, joined; /* of the pool's threads; the caller is worker 0 */
    int running;        /* of those that joined */
    size_t failed_task;
    adiag_status status;
    adiag_error error;
} run;

struct workers {
    pthread_mutex_t turn; /* held for a whole run */
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    run *current; /* NULL once there is no task to join for */
    bool closing;
    int count, started;
    int affordable; /* more stacks than these would crowd out the work space */
    pthread_t threads[];
};

static void take_tasks(workers *pool, run *work, int worker)
{
    adiag_error error;
    error.message[0] = '\0';
    while (!__atomic_load_n(&work->stopped, __ATOMIC_RELAXED)) {
        const size_t index = __atomic_fetch_add(&work->next, 1, __ATOMIC_RELAXED);
        if (index >= work->count)
            return;
        const adiag_status status = work->task(work->shared, index, worker, &error);
        if (status == ADIAG_OK)
            continue;
        __atomic_store_n(&work->stopped, true, __ATOMIC_RELAXED);
        pthread_mutex_lock(&pool->lock);
        if (index < work->failed_task) {
            work->failed_task = index;
            work->status = status;
            work->error = error;
        }
        pthread_mutex_unlock(&pool->lock);
    }
}

static void *serve(void *argument)
{
    workers *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        run *work = pool->current;
        if (!work || work->joined == work->wanted) {
            pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        const int worker = ++work->joined;
        work->running++;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool, work, worker);
        pthread_mutex_lock(&pool->lock);
        pool->current = NULL;
        if (--work->running == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* A thread that the system refuses costs only time: the others take its tasks. */
static void wake_threads(workers *pool, run *work)
{
    pthread_mutex_lock(&pool->lock);
    pool->current = work;
    pthread_mutex_unlock(&pool->lock);
    if (work->wanted >= pool->started)
        pthread_cond_broadcast(&pool->posted);
    else
        for (int woken = 0; woken < work->wanted; woken++)
            pthread_cond_signal(&pool->posted);
    while (pool->started < work->wanted &&
           pthread_create(&pool->threads[pool->started], NULL, serve, pool) == 0)
        pool->started++;
}

adiag_status workers_run(workers *pool, size_t count, worker_task task, void *shared,
                         adiag_error *error)
{
    for (size_t index = 0; !pool && index < count; index++)
        TRY(task(shared, index, 0, error));
    if (!pool || count == 0)
        return ADIAG_OK;
    run work = {.task = task, .shared = shared, .count = count, .failed_task = count};
    work.wanted = (int)MIN(count, (size_t)pool->count) - 1;
    work.wanted = MIN(work.wanted, pool->affordable);

    pthread_mutex_lock(&pool->turn);
    wake_threads(pool, &work);
    take_tasks(pool, &work, 0);
    pthread_mutex_lock(&pool->lock);
    pool->current = NULL;
    while (work.running)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_mutex_unlock(&pool->turn);

    if (work.status != ADIAG_OK && error)
        *error = work.error;
    return work.status;
}

adiag_status workers_create(int count, workers **pool, adiag_error *error)
{
    workers *self = allocate(1, sizeof *self + (size_t)count * sizeof(pthread_t), error);
    *pool = self;
    if (!self)
        return ADIAG_ERROR_MEMORY;
    *self = (workers){.turn = PTHREAD_MUTEX_INITIALIZER,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .posted = PTHREAD_COND_INITIALIZER,
                      .finished = PTHREAD_COND_INITIALIZER,
                      .count = count,
                      .affordable = affordable_threads()};
    return ADIAG_OK;
}

int workers_count(const workers *pool)
{
    return pool->count;
}

void workers_free(workers *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int thread = 0; thread < pool->started; thread++)
        pthread_join(pool->threads[thread], NULL);
    free(pool);
}
