/* What a fill costs on each device, in seconds and cells a second. The GPU is an H100. The model
 * only has to be right within a small factor: where the choice turns, both choices cost about the
 * same. */
#ifndef RUNTIME_COST_MODEL_H
#define RUNTIME_COST_MODEL_H

#include <stdbool.h>

static const double gpu_start_seconds = 0.3;
static const double gpu_call_seconds = 0.0005;
enum { GPU_LEAST_BYTES = 64 << 20 }; /* with less, the CPU is the safer choice */

double thread_speed(const char *simd);

double cpu_fill_seconds(double speed, int threads, double cells, bool traced);
double gpu_fill_seconds(double cells, double pairs, bool traced);

/* The time that a running GPU would save a CPU whose threads together have this speed. */
double gpu_saving(double cpu_speed, double cells, bool traced);

#endif
