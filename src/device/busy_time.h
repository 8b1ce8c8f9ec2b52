/* The length of the union of intervals of time, which come in nearly the order of their ends. */
#ifndef DEVICE_BUSY_TIME_H
#define DEVICE_BUSY_TIME_H

#include <stddef.h>

typedef struct time_interval {
    double start, end;
} time_interval;

/* Starts as {0}. */
typedef struct busy_time {
    double seconds;
    size_t count;
    time_interval recent[16]; /* disjoint; older ones are taken to overlap nothing more */
} busy_time;

static inline void busy_time_add(busy_time *self, time_interval added)
{
    size_t kept = 0;
    for (size_t at = 0; at < self->count; at++) {
        const time_interval old = self->recent[at];
        if (old.start <= added.end && added.start <= old.end) {
            added.start = old.start < added.start ? old.start : added.start;
            added.end = old.end > added.end ? old.end : added.end;
            self->seconds -= old.end - old.start;
        } else if (at > 0 || self->count < sizeof self->recent / sizeof old) {
            self->recent[kept++] = old;
        }
    }
    self->recent[kept] = added;
    self->count = kept + 1;
    self->seconds += added.end - added.start;
}

#endif
