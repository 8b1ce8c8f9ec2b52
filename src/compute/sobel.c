/* The Sobel edge filter, tile by tile, on the CPU or the GPU. */
#include "compute/compute.h"

#include "base/status.h"

#include <string.h>

/* Both devices take the inner pixels tile by tile. A tile includes the pixels around those that it
 * yields, so neighbouring tiles overlap by two. */
typedef struct sobel_tile {
    size_t top, left, rows, columns;
} sobel_tile;

typedef struct sobel_call {
    const target_device *where;
    const adiag_array *picture;
    uint8_t *edges;
    size_t tile_rows, tile_columns; /* at least 3, and cut short at the picture's edge */
} sobel_call;

static size_t tiles_across(const sobel_call *call)
{
    return DIVIDE_UP(call->picture->columns - 2, call->tile_columns - 2);
}

static size_t tile_count(const sobel_call *call)
{
    return DIVIDE_UP(call->picture->rows - 2, call->tile_rows - 2) * tiles_across(call);
}

static sobel_tile tile_at(const sobel_call *call, size_t index)
{
    const size_t top = index / tiles_across(call) * (call->tile_rows - 2);
    const size_t left = index % tiles_across(call) * (call->tile_columns - 2);
    return (sobel_tile){top, left, MIN(call->tile_rows, call->picture->rows - top),
                        MIN(call->tile_columns, call->picture->columns - left)};
}

/* The index in the picture of the first pixel in one of a tile's rows. */
static size_t row_start(const sobel_call *call, sobel_tile area, size_t row)
{
    return (area.top + row) * call->picture->columns + area.left;
}

static adiag_status tile_done(const sobel_call *call, sobel_tile area, adiag_error *error)
{
    return monitor_advance(call->where->monitor, (area.rows - 2) * (area.columns - 2), error);
}

/* ---- CPU ---- */

enum { TASK_ROWS = 66, TASK_COLUMNS = 1026 };

#define DEFINE_WIDEN(name, T, lowest, highest)                        \
    static void widen_##T(const void *from, size_t count, double *to) \
    {                                                                 \
        for (size_t k = 0; k < count; k++)                            \
            to[k] = (double)((const T *)from)[k];                     \
    }
EACH_TYPE(DEFINE_WIDEN)

#define LIST_WIDEN(name, T, lowest, highest) [name] = widen_##T,
static void (*const widen[])(const void *, size_t, double *) = {EACH_TYPE(LIST_WIDEN)};

static adiag_status tile_on_cpu(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    const sobel_call *call = shared;
    const sobel_tile area = tile_at(call, index);
    double rows[3][TASK_COLUMNS];
    for (size_t y = 0; y < area.rows; y++) {
        widen[call->picture->type](array_at(call->picture, row_start(call, area, y)), area.columns,
                                   rows[y % 3]);
        if (y < 2)
            continue;
        const double *above = rows[(y - 2) % 3], *level = rows[(y - 1) % 3], *below = rows[y % 3];
        uint8_t *edges = call->edges + row_start(call, area, y - 1) + 1;
        for (size_t x = 0; x + 2 < area.columns; x++) {
            const double root = sqrt(sobel_energy(above + x, level + x, below + x));
            edges[x] = (uint8_t)(root < UINT8_MAX ? root : UINT8_MAX);
        }
    }
    return tile_done(call, area, error);
}

/* ---- GPU ---- */

/* A tile either spans the picture, and so is one block of memory, or has three rows. In both cases
 * its edges are one block too, less the kernel's zeros at the start and the end. */
static adiag_status tile_on_gpu(const sobel_call *call, sobel_tile area, char *pixels,
                                uint8_t *edges, adiag_error *error)
{
    device *gpu = call->where->gpu;
    const adiag_type type = call->picture->type;
    const size_t row_bytes = area.columns * type_size(type);
    const size_t at_once = area.columns == call->picture->columns ? area.rows : 1;
    for (size_t y = 0; y < area.rows; y += at_once)
        TRY(device_upload(gpu, pixels + y * row_bytes,
                          array_at(call->picture, row_start(call, area, y)), at_once * row_bytes,
                          error));
    const sobel_arguments job = {pixels, edges, (uint32_t)area.rows, (uint32_t)area.columns};
    const bool wide = row_bytes % WIDE_LOAD == 0;
    const size_t threads =
        (wide ? row_bytes / WIDE_LOAD : area.columns) * DIVIDE_UP(area.rows - 2, SOBEL_ROWS);
    const launch what = {"sobel", sobel_kernel(type, wide), &job,
                         (int)DIVIDE_UP(threads, SOBEL_THREADS), .threads = SOBEL_THREADS};
    TRY(device_run(gpu, &what, error));
    TRY(device_download(gpu, call->edges + row_start(call, area, 1) + 1, edges + 1,
                        (area.rows - 2) * area.columns - 2, error));
    return tile_done(call, area, error);
}

static adiag_status tiles_on_gpu(sobel_call *call, adiag_error *error)
{
    device *gpu = call->where->gpu;
    const size_t size = type_size(call->picture->type), available = device_available(gpu);
    const size_t fitting = (available - MIN(available, 2 * DEVICE_GRAIN)) / (size + 1);
    call->tile_columns = MIN(call->picture->columns, MAX(fitting / 3, 3));
    call->tile_rows = call->tile_columns < call->picture->columns
                          ? 3
                          : MIN(call->picture->rows, MAX(fitting / call->tile_columns, 3));
    char *pixels = NULL;
    uint8_t *edges = NULL;
    TRY(device_allocate(gpu, call->tile_rows * call->tile_columns * size, (void *)&pixels, error));
    TRY(device_allocate(gpu, (call->tile_rows - 2) * call->tile_columns, (void *)&edges, error));
    for (size_t index = 0; index < tile_count(call); index++)
        TRY(tile_on_gpu(call, tile_at(call, index), pixels, edges, error));
    return ADIAG_OK;
}

adiag_status compute_sobel(const target_device *where, const adiag_array *picture, uint8_t *edges,
                           adiag_error *error)
{
    const size_t rows = picture->rows, columns = picture->columns;
    memset(edges, 0, columns);
    memset(edges + (rows - 1) * columns, 0, columns);
    for (size_t y = 0; y < rows; y++)
        edges[y * columns] = edges[y * columns + columns - 1] = 0;
    if (rows < 3 || columns < 3)
        return ADIAG_OK;
    sobel_call call = {where, picture, edges, TASK_ROWS, TASK_COLUMNS};
    return where->gpu ? tiles_on_gpu(&call, error)
                      : workers_run(where->workers, tile_count(&call), tile_on_cpu, &call, error);
}
