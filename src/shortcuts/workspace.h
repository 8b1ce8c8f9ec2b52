/* What one thread's shortcuts work with. */
#ifndef SHORTCUTS_WORKSPACE_H
#define SHORTCUTS_WORKSPACE_H

#include "core/cigar.h"
#include "core/scoring.h"
#include "core/slice.h"
#include "cpu/cpu.h"
#include "cpu/mask_kernels.h"

/* Times on one thread, in nanoseconds, by which a method is chosen. They were measured with
 * `./dev bench similar` under a profiler, and only need to be right within a factor of two. */
#define WAVE_TIME 16.0        /* a wave, apart from its cells */
#define WAVE_CELL_TIME 1.8    /* a diagonal in a wave */
#define CACHED_WAVES_TIME 4e6 /* after so long, waves go into fresh memory */
#define UNCACHED_SLOWDOWN 4.0
#define SEED_TIME 6.0 /* a letter, to look the seeds up, chain them and prove anchors */
#define SEED_START_TIME 1200.0
#define SCAN_TIME 0.5         /* a letter of a shared target */
#define INDEX_TIME 10.0       /* and a word in its index */
#define PATH_TIME 45.0        /* a letter of a quick path where no seed matches */
#define HOLE_TIME 2000.0      /* to hand a rectangle to an engine and join its CIGAR */
#define HOLE_LETTER_TIME 6.0  /* and for each of its rows and columns */
#define LONE_LETTER_TIME 55.0 /* and more, to trace so few that they share no vector */
#define FILL_LETTER_TIME 1.0  /* that an engine takes, apart from the cells */
#define BIT_CELL_TIME 0.005   /* a cell under Myers' recurrence */
#define BIT_LETTER_TIME 6.0   /* and for each row and column there */
#define ATTEMPT_TIME 100.0    /* to encode a pair and look at it */
#define POLL_TIME 1e5         /* between looks for a cancellation */
#define TRANSITION_SHARE 0.6  /* of the fill's time, that a search which may fail is given */
#define FREE_END_SAVING 0.5   /* of the estimate: with free ends waves are slower, fills faster */
#define WASTED_SHARE 0.01     /* of the fill's time, that failed attempts may add */
#define CARRIED_LOSS 1e5      /* the most time wasted in earlier calls that counts against one */

/* Lets tests force a method onto small pairs, whatever it costs. All zero otherwise. */
typedef struct forced_shortcuts {
    enum { BY_TIME, FORCE_TRANSITION, FORCE_ANCHORS, FORCE_HOLES } method;
    int32_t seed_length;
    bool seed_count;     /* of seeds/, wherever it gives a bound */
    size_t part_letters; /* of its index */
} forced_shortcuts;

/* The same for all the pairs of a call. */
typedef struct shortcut_setting {
    const adiag_scoring *scoring;
    mask_scheme scheme; /* a copy of the scoring's */
    const instruction_set *kernels;
    monitor *monitor;
    double cell_time; /* what an engine takes for a cell, as time of one thread */
    bool in_bits;     /* the scoring suits Myers' recurrence */
    size_t budget;    /* for each thread */
    bool traced;
    bool one_lap;   /* the pairs are laps of circles already, so none is IN_SOME_LAP */
    bool few_pairs; /* too few to fill a vector's lanes */
    forced_shortcuts forced;
} shortcut_setting;

static inline double cells_time(const shortcut_setting *setting, double cells, double letters)
{
    const double time = setting->cell_time * cells;
    return setting->in_bits ? fmin(time, BIT_CELL_TIME * cells + BIT_LETTER_TIME * letters) : time;
}

static inline int64_t cost_of_score(const mask_scheme *self, const mask_pair *part, int64_t score)
{
    return (self->scores.match * ((int64_t)part->m + part->n) - 2 * score) / self->costs.unit;
}

static inline int64_t score_of_cost(const mask_scheme *self, const mask_pair *part, int64_t cost)
{
    return (self->scores.match * ((int64_t)part->m + part->n) - cost * self->costs.unit) / 2;
}

/* A rectangle that is left to the engines. Its rows are those of the strand that is aligned. */
typedef struct hole {
    int32_t i, j, m, n;
    int32_t least_score;
    double live_cells; /* that pruning is expected to leave */
    bool first, last;  /* in its pair, whose mode then holds at that end */
} hole;

typedef struct seed_tally seed_tally;
typedef struct chain_link chain_link;

/* Starts as {0} and keeps its memory from one use to the next. */
typedef struct shortcut_space {
    _Alignas(64) const shortcut_setting *setting;
    GROWABLE(uint8_t) masks;
    wave_store waves;
    GROWABLE(seed_tally) seeds;
    GROWABLE(chain_link) links;
    growable table, quick_runs, runs;
    LIST(hole) holes;
    double allowance;    /* the time that attempts may still waste */
    double time;         /* spent so far, by the figures above */
    double next_poll;    /* by that time */
    double filled_cells; /* of waves, so far */
} shortcut_space;

/* The allowance carries over, so that a loop of calls on single pairs learns as a batch does. */
void shortcut_space_begin(shortcut_space *space, const shortcut_setting *setting);

/* Frees its memory, unless that is at most `kept` bytes. */
void shortcut_space_trim(shortcut_space *space, size_t kept);

/* Writes the masks of a query or a target, clears the margins, and returns the masks' union. */
uint8_t write_masks(const shortcut_setting *setting, bool target, slice letters, uint8_t *masks);

/* Writes a slice's codes, NOT_A_LETTER for a bad letter, and returns the highest. If
 * all are below DNA_N, it returns only a bound that is below it too. `kernels` may be NULL. */
uint8_t write_codes(const instruction_set *kernels, const alphabet *table, slice letters,
                    uint8_t *codes);

/* ---- Diagonal transition ---- */

/* The highest cost that can be searched in so much time; negative if none. */
int32_t affordable_cost(const wave_costs *costs, const mask_pair *part, double time);

/* Looks for the best alignment among those of at most `most_cost`. With `by_pace` it gives up as
 * soon as that looks unlikely. */
adiag_status transition_search(shortcut_space *space, const mask_pair *part, int32_t most_cost,
                               bool by_pace, wave_search *search, adiag_error *error);

/* Prepends the path that the last search found to a CIGAR that stands at its end. The path is
 * complete, with a gap along a border that is not free. */
adiag_status transition_trace(const shortcut_space *space, const wave_search *search,
                              cigar_builder *cigar, growable *runs, adiag_error *error);

/* On the main diagonal of a square; stops at one more than `most`. */
int32_t count_mismatches(const shortcut_space *space, const mask_pair *part, int32_t most);

/* Prepends so many columns of one diagonal, to a CIGAR whose cell is one of `whole`. */
adiag_status prepend_diagonal(const shortcut_space *space, const mask_pair *whole, int32_t length,
                              cigar_builder *cigar, growable *runs, adiag_error *error);

#endif
