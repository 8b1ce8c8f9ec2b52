#include "base/monitor.h"

#include "base/numbers.h"
#include "base/status.h"

#include <time.h>

enum { NANOSECONDS_BETWEEN_REPORTS = 20000000 };

double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Work beyond the total closes in on 1 without reaching it. */
static double fraction_done(const monitor *self)
{
    const double first_pass = 0.9;
    const double done = (double)__atomic_load_n(&self->done, __ATOMIC_RELAXED);
    const double share = self->total > 0 ? done / self->total : 0;
    if (!self->may_overrun)
        return MIN(share, 1.0);
    return share <= 1 ? first_pass * share : 1 - (1 - first_pass) / share;
}

static void report_if_due(monitor *self)
{
    const uint64_t now = (uint64_t)(seconds_now() * 1e9);
    if (now < __atomic_load_n(&self->next_report, __ATOMIC_RELAXED) ||
        __atomic_exchange_n(&self->reporting, true, __ATOMIC_ACQUIRE))
        return;
    __atomic_store_n(&self->next_report, now + NANOSECONDS_BETWEEN_REPORTS, __ATOMIC_RELAXED);
    if (!self->callback(self->user, fraction_done(self)))
        __atomic_store_n(&self->cancelled, true, __ATOMIC_RELAXED);
    __atomic_store_n(&self->reporting, false, __ATOMIC_RELEASE);
}

adiag_status monitor_advance(monitor *self, uint64_t units, adiag_error *error)
{
    if (units)
        __atomic_fetch_add(&self->done, units, __ATOMIC_RELAXED);
    if (self->callback && !__atomic_load_n(&self->cancelled, __ATOMIC_RELAXED))
        report_if_due(self);
    if (__atomic_load_n(&self->cancelled, __ATOMIC_RELAXED))
        return FAIL(error, ADIAG_ERROR_CANCELLED, "cancelled");
    return ADIAG_OK;
}
