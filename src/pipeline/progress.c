#include "pipeline/progress.h"

#include "base/monitor.h"
#include "base/numbers.h"
#include "io/output.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FIRST_DRAW_SECONDS 1.0
#define REDRAW_SECONDS 0.1

enum { BAR_CELLS = 30, LINE_BYTES = 128 };

/* Guarded by the lock of stderr, which every message takes too. */
static struct {
    bool enabled;
    double started, next_draw;
    progress_span span;
    double done; /* never falls, though estimates do */
    unsigned frame;
} bar = {.span = {0, 1}};

static atomic_bool showing;

static double point_in(progress_span span, double fraction)
{
    return span.from + fraction * (span.to - span.from);
}

progress_span span_within(progress_span outer, progress_span inner)
{
    return (progress_span){point_in(outer, inner.from), point_in(outer, inner.to)};
}

void progress_enable(void)
{
    bar.enabled = takes_escapes(stderr);
    bar.started = seconds_now();
    bar.next_draw = bar.started + FIRST_DRAW_SECONDS;
}

static const char *format_duration(char buffer[32], double seconds)
{
    const long whole = (long)MIN(seconds, 1e9);
    if (whole < 3600)
        snprintf(buffer, 32, "%ld:%02ld", whole / 60, whole % 60);
    else
        snprintf(buffer, 32, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    return buffer;
}

static void compose(char line[LINE_BYTES], double elapsed)
{
    char cells[BAR_CELLS + 1] = {0}, spent[32], left[32];
    memset(cells, '-', BAR_CELLS);
    format_duration(spent, elapsed);
    if (isnan(bar.span.to - bar.span.from)) {
        cells[bar.frame++ % BAR_CELLS] = '#';
        snprintf(line, LINE_BYTES, "[%s]  %s so far", cells, spent);
        return;
    }
    memset(cells, '#', (size_t)(bar.done * BAR_CELLS));
    snprintf(line, LINE_BYTES, "[%s] %3d%%  %s so far, %s left", cells, (int)(bar.done * 100),
             spent, bar.done > 0 ? format_duration(left, elapsed / bar.done - elapsed + 0.5) : "?");
}

/* A line that wrapped could not be erased. */
static int usable_columns(void)
{
    struct winsize size;
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (known ? size.ws_col : 80) - 1;
}

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void advance(double fraction)
{
    const double now = seconds_now();
    bar.done = MIN(1, fmax(bar.done, point_in(bar.span, fraction)));
    if (now < bar.next_draw || in_background())
        return;
    bar.next_draw = now + REDRAW_SECONDS;
    char line[LINE_BYTES];
    compose(line, now - bar.started);
    showing = true;
    fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
}

void progress_set_span(progress_span span)
{
    if (!bar.enabled)
        return;
    flockfile(stderr);
    bar.span = span;
    advance(0);
    funlockfile(stderr);
}

bool progress_callback(void *user, double fraction)
{
    (void)user;
    if (bar.enabled && ftrylockfile(stderr) == 0) { /* work does not wait for a slow terminal */
        advance(fraction);
        funlockfile(stderr);
    }
    return true;
}

void progress_erase(void)
{
    static const char erase[] = "\r\033[K";
    if (atomic_exchange(&showing, false) && write(STDERR_FILENO, erase, sizeof(erase) - 1) < 0)
        showing = true;
}

void progress_pause(void)
{
    flockfile(stderr);
    progress_erase();
}

void progress_resume(void)
{
    funlockfile(stderr);
}
