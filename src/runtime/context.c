#include "runtime/context.h"

#include "base/machine.h"
#include "base/numbers.h"
#include "base/status.h"
#include "cpu/kernels.h"
#include "shortcuts/shortcuts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a fill costs on each device, in seconds and cells a second. The GPU is an H100. The model
 * only has to be right within a small factor: where the choice turns, both choices cost about the
 * same. */
static const double gpu_start_seconds = 0.3;
static const double gpu_call_seconds = 0.0005;
static const double gpu_speed = 4000e9;
static const double gpu_letter_seconds = 0.05e-9; /* to encode and copy it */
static const double gpu_step_seconds = 45e-9;     /* an anti-diagonal of one pair */
static const double cpu_call_seconds = 4e-6;
static const double cells_for_a_thread = 2e6;
static const double tracing_cost = 2;
/* A thread's with all cores busy, by vectors of 16, 32 and 64 bytes. */
static const double vector_speeds[] = {6e9, 12e9, 15e9};
static const double scalar_speed = 0.5e9;
static const double crowded_share = 0.6; /* of those, beside the threads that read and write */

enum { GPU_LEAST_BYTES = 64 << 20 }; /* with less, the CPU is the safer choice */

static void *open_gpus(void *argument)
{
    adiag_context *self = argument;
    gpu_set *gpus = &self->gpus;
    gpus->status = engine_set_open_gpus(&gpus->engines, gpus->indices, gpus->count, self->pool,
                                        self->budget, self->options.max_memory, &gpus->error);
    if (gpus->status != ADIAG_OK)
        engine_set_free(&gpus->engines);
    __atomic_store_n(&gpus->finished, true, __ATOMIC_RELAXED);
    return NULL;
}

static void start_gpus(adiag_context *self)
{
    self->gpus.started_at = seconds_now();
    self->gpus.state = GPUS_STARTING;
    if (pthread_create(&self->gpus.starter, NULL, open_gpus, self) != 0) {
        open_gpus(self);
        self->gpus.state = GPUS_SETTLED;
    }
}

static void await_gpus(adiag_context *self)
{
    if (self->gpus.state != GPUS_STARTING)
        return;
    const double before = seconds_now();
    pthread_join(self->gpus.starter, NULL);
    self->gpus.state = GPUS_SETTLED;
    self->call_started_at += seconds_now() - before;
}

/* Starts the GPUs once the time that they would have saved repays it: in this call and those that
 * are expected, or else in all so far. Only a call that gains more than the wait for them waits. */
static bool gpus_repay(adiag_context *self, double saving)
{
    gpu_set *gpus = &self->gpus;
    if (saving <= gpu_call_seconds)
        return false;
    self->forgone_seconds += saving;
    if (gpus->state == GPUS_IDLE &&
        self->forgone_seconds * fmax(self->calls_left, 1) > gpu_start_seconds)
        start_gpus(self);
    if (gpus->state == GPUS_STARTING) {
        const double elapsed = seconds_now() - gpus->started_at;
        const double wait = MAX(gpu_start_seconds - elapsed, elapsed / 2);
        if (saving > wait || __atomic_load_n(&gpus->finished, __ATOMIC_RELAXED))
            await_gpus(self);
    }
    return gpus->state == GPUS_SETTLED && gpus->status == ADIAG_OK;
}

static adiag_status choose_engines(adiag_context *self, double saving, engine_set **chosen,
                                   adiag_error *error)
{
    TRY(adiag_context_wait(self, error));
    const bool required = self->options.device == ADIAG_DEVICE_GPU;
    bool on_gpu =
        required || (self->options.device == ADIAG_DEVICE_AUTO && gpus_repay(self, saving));
    if (on_gpu && engine_set_refit(&self->gpus.engines) < MIN(GPU_LEAST_BYTES, self->budget / 2))
        on_gpu = required;
    self->used_gpu |= on_gpu;
    self->used_cpu |= !on_gpu;
    *chosen = on_gpu ? &self->gpus.engines : &self->cpu;
    return ADIAG_OK;
}

adiag_status context_device(adiag_context *context, double cpu_seconds, device **gpu,
                            adiag_error *error)
{
    engine_set *chosen = NULL;
    TRY(choose_engines(context, cpu_seconds, &chosen, error));
    *gpu = chosen->slots->gpu;
    return ADIAG_OK;
}

adiag_status context_engines(adiag_context *context, double cells, double cpu_gain, bool traced,
                             engine_set **chosen, adiag_error *error)
{
    const double cpu_speed = cpu_gain * context->thread_speed * context->options.threads;
    const double work = (traced ? tracing_cost : 1) * cells;
    return choose_engines(context, work / (cpu_speed * crowded_share) - work / gpu_speed, chosen,
                          error);
}

double context_fill_seconds(const adiag_context *context, double cells, double pairs, bool traced)
{
    const double passes = traced ? tracing_cost : 1;
    const double busy = fmin(context->options.threads, 1 + cells / cells_for_a_thread);
    const double cpu = cpu_call_seconds + passes * cells / (context->thread_speed * busy);
    const double letters = 2 * sqrt(cells / pairs);
    const double gpu = gpu_call_seconds + pairs * letters * gpu_letter_seconds +
                       passes * (cells / gpu_speed + letters * gpu_step_seconds);
    const bool running = context->gpus.state == GPUS_SETTLED && context->gpus.status == ADIAG_OK;
    return context->options.device == ADIAG_DEVICE_GPU ? gpu : running ? fmin(cpu, gpu) : cpu;
}

void adiag_context_expect(adiag_context *context, double calls)
{
    if (context && calls > 0)
        context->forgone_seconds = 0;
    if (context)
        context->calls_left = calls;
}

monitor *context_begin(adiag_context *context, double units)
{
    context->call_started_at = seconds_now();
    context->monitor = (monitor){
        .callback = context->options.progress, .user = context->options.user, .total = units};
    return &context->monitor;
}

adiag_status context_end(adiag_context *context, adiag_status status)
{
    context->usage.seconds += seconds_now() - context->call_started_at;
    if (status == ADIAG_OK && context->options.progress)
        (void)context->options.progress(context->options.user, 1);
    return status;
}

static adiag_status set_up(adiag_context *self, adiag_error *error)
{
    adiag_context_options *options = &self->options;
    self->gpus.count = MAX(options->gpu_count, 1);
    if (options->gpu_count)
        memcpy(self->gpus.indices, options->gpus, options->gpu_count * sizeof *options->gpus);
    if (options->threads == 0)
        options->threads = usable_cores();
    self->budget = options->max_memory ? options->max_memory : usable_memory() / 2;
    self->kernels = instruction_set_named(options->simd);
    self->thread_speed = self->kernels ? vector_speeds[self->kernels->vector / 32] : scalar_speed;
    self->shortcuts.kernels = options->no_pruning ? NULL : self->kernels;
    self->shortcuts.spaces =
        allocate_zeroed((size_t)options->threads, sizeof(shortcut_space), error);
    if (!self->shortcuts.spaces)
        return ADIAG_ERROR_MEMORY;
    TRY(workers_create(options->threads, &self->pool, error));
    if (options->device == ADIAG_DEVICE_GPU)
        start_gpus(self);
    return engine_set_open_cpu(&self->cpu, options->simd, self->pool, self->budget, error);
}

adiag_status context_create(const adiag_context_options *options, adiag_context **created,
                            adiag_error *error)
{
    adiag_context *self = allocate_zeroed(1, sizeof *self, error);
    if (!self)
        return ADIAG_ERROR_MEMORY;
    self->options = *options;
    const adiag_status status = set_up(self, error);
    if (status == ADIAG_OK)
        *created = self;
    else
        adiag_context_free(self);
    return status;
}

adiag_status adiag_context_wait(adiag_context *context, adiag_error *error)
{
    TRY(require(context, "the context", error));
    if (context->options.device != ADIAG_DEVICE_GPU)
        return ADIAG_OK;
    await_gpus(context);
    if (context->gpus.status != ADIAG_OK && error)
        *error = context->gpus.error;
    return context->gpus.status;
}

void adiag_context_free(adiag_context *context)
{
    if (!context)
        return;
    await_gpus(context);
    engine_set_free(&context->gpus.engines);
    engine_set_free(&context->cpu);
    for (int at = 0; context->shortcuts.spaces && at < context->options.threads; at++)
        shortcut_space_trim(&context->shortcuts.spaces[at], 0);
    free(context->shortcuts.spaces);
    workers_free(context->pool);
    free(context);
}

static void name_engine(adiag_context *self, size_t open_gpus)
{
    const bool gpu = self->used_gpu || self->options.device == ADIAG_DEVICE_GPU;
    const int threads = self->options.threads;
    char *end = self->engine_name;
    if (self->used_cpu || !gpu)
        end += sprintf(end, "cpu (%s, %d thread%s)%s", self->options.simd, threads,
                       threads == 1 ? "" : "s", gpu ? " and " : "");
    if (gpu)
        end = stpcpy(end, "gpu");
    if (gpu && open_gpus) {
        const char *card = device_about(self->gpus.engines.slots->gpu)->model.name;
        if (open_gpus == 1)
            (void)sprintf(end, " (%s)", card);
        else
            (void)sprintf(end, " (%s and %zu more)", card, open_gpus - 1);
    }
}

const adiag_usage *adiag_context_usage(adiag_context *context)
{
    if (!context)
        return NULL;
    adiag_usage *usage = &context->usage;
    const size_t open_gpus = context->gpus.state == GPUS_SETTLED ? context->gpus.engines.count : 0;
    double pruned = context->cpu.slots->engine->pruned_cells;
    usage->ruled_out_cells = context->cpu.slots->engine->ruled_out_cells;
    usage->kernel_seconds = 0;
    for (size_t at = 0; open_gpus && at < context->gpus.engines.opened; at++) {
        const engine_slot *slot = &context->gpus.engines.slots[at];
        pruned += slot->engine->pruned_cells;
        usage->ruled_out_cells += slot->engine->ruled_out_cells;
        usage->kernel_seconds += device_kernel_seconds(slot->gpu);
        usage->device_peak = MAX(usage->device_peak, device_peak(slot->gpu));
    }
    usage->filled_cells = MAX(context->requested_cells - pruned - usage->ruled_out_cells, 0) +
                          context->shortcuts.filled_cells;
    /* An engine counts again the cells of a pair that is scored first and traced later. */
    usage->pruned_cells = MIN(pruned + context->shortcuts.skipped_cells,
                              MAX(usage->cells - usage->filled_cells - usage->ruled_out_cells, 0));
    usage->threads = context->options.threads;
    name_engine(context, open_gpus);
    usage->engine = context->engine_name;
    return usage;
}
