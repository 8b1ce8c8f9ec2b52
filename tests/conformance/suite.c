#include "conformance/suite.h"

#include "cpu/cpu.h"
#include "gpu/gpu.h"

#include <stdio.h>

static void open_cpu(tested_engine *one, test_level kind, const char *simd, int threads,
                     size_t budget)
{
    snprintf(one->name, sizeof one->name, "%s on %d threads", simd, threads);
    if (kind == ENGINES) {
        MUST(workers_create(threads, &one->pool, &error));
        MUST(cpu_engine_create(simd, one->pool, budget, &one->engine, &error));
        return;
    }
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.simd = simd;
    options.threads = threads;
    options.no_pruning = threads == 2; /* so that related pairs reach an engine too */
    options.max_memory = budget;
    MUST(adiag_context_create(&options, &one->context, &error));
}

static void open_gpu(tested_engine *one, test_level kind, size_t cards, size_t budget)
{
    static const int same_card[] = {0, 0};
    snprintf(one->name, sizeof one->name, cards == 1 ? "gpu:0" : "gpu:0,0");
    if (kind == ENGINES) {
        MUST(device_open(0, budget, &one->gpu, &error));
        MUST(gpu_engine_create(one->gpu, &one->engine, &error));
        return;
    }
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_GPU;
    options.gpus = same_card;
    options.gpu_count = cards;
    options.threads = 2;
    options.max_memory = budget;
    MUST(adiag_context_create(&options, &one->context, &error));
}

static void close_engine(tested_engine *one)
{
    if (one->engine)
        one->engine->destroy(one->engine);
    if (one->gpu)
        device_close(one->gpu);
    workers_free(one->pool);
    adiag_context_free(one->context);
}

void run_scenario(void (*scenario)(engine_list *), const char *name, bool on_gpu, test_level kind,
                  size_t budget)
{
    static const int threads[] = {7, 2, 3};
    engine_list engines = {0};
    if (on_gpu) {
        need_gpu();
        /* The emulator is slow, and a context of two cards does all that one of one card does. */
        const size_t most = kind == CONTEXTS ? 2 : 1;
        for (size_t cards = gpu_is_emulated() ? most : 1; cards <= most; cards++)
            open_gpu(&engines.all[engines.count++], kind, cards, budget);
    } else if (gpu_is_emulated()) {
        cr_skip_test("the program without the emulator tests the CPU");
    } else {
        open_cpu(&engines.all[engines.count++], kind, adiag_simd_name(0), 1, budget);
        for (size_t set = 0; tested_simd(set); set++)
            open_cpu(&engines.all[engines.count++], kind, tested_simd(set),
                     threads[set % COUNT_OF(threads)], budget);
    }
    for (; *name; name++)
        engines.rng.state = engines.rng.state * 31 + (uint8_t)*name;
    for (; engines.round < test_scale(); engines.round++)
        scenario(&engines);
    for (size_t at = 0; at < engines.count; at++)
        close_engine(&engines.all[at]);
}

size_t random_mode(random_source *source)
{
    return random_between(source, 0, 1) ? MODE_LOCAL : random_between(source, 0, MODE_LOCAL - 1);
}
