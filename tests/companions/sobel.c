#include "companions/devices.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

typedef struct gradient {
    double dx, dy;
} gradient;

static gradient gradient_at(const adiag_array *picture, size_t y, size_t x)
{
    double p[3][3];
    for (size_t k = 0; k < 9; k++)
        p[k / 3][k % 3] =
            (double)get_value(picture, (y + k / 3 - 1) * picture->columns + x + k % 3 - 1);
    return (gradient){(p[0][2] + 2 * p[1][2] + p[2][2]) - (p[0][0] + 2 * p[1][0] + p[2][0]),
                      (p[2][0] + 2 * p[2][1] + p[2][2]) - (p[0][0] + 2 * p[0][1] + p[0][2])};
}

static int level_of(double energy)
{
    return (int)fmin(255, floor(sqrt(energy)));
}

/* Returns the pixels that a fused multiply-add would get wrong. */
static size_t check_edges(adiag_context *context, const adiag_array *picture)
{
    const size_t rows = picture->rows, columns = picture->columns;
    uint8_t *edges = memset(must_allocate(rows, columns), 77, rows * columns);
    MUST(adiag_sobel(context, picture, edges, &error));
    size_t delicate = 0;
    for (size_t k = 0; k < rows * columns; k++) {
        const size_t y = k / columns, x = k % columns;
        const bool border = y == 0 || x == 0 || y == rows - 1 || x == columns - 1;
        const gradient g = border ? (gradient){0, 0} : gradient_at(picture, y, x);
        const int expected = level_of(g.dx * g.dx + g.dy * g.dy);
        if (edges[k] != expected)
            fail_test("type %d, %zu rows of %zu: (%zu, %zu) is %d, not %d", (int)picture->type,
                      rows, columns, y, x, edges[k], expected);
        delicate += level_of(fma(g.dx, g.dx, g.dy * g.dy)) != expected;
    }
    free(edges);
    return delicate;
}

/* Mostly gentle, so that few pixels reach 255, with a bright one now and then. */
static void check_random(adiag_context *context, random_source *rng, adiag_type type, size_t rows,
                         size_t columns)
{
    adiag_array picture = new_array(type, rows, columns);
    for (size_t k = 0; k < rows * columns; k++)
        set_value(&picture, k,
                  random_between(rng, 0, random_between(rng, 0, 30) ? 9000 : 25500) / 100.0L);
    check_edges(context, &picture);
    free_array(&picture);
}

ON_EACH_DEVICE(sobel, sizes_off_every_tile)
{
    static const size_t shapes[][2] = {{1, 1},   {2, 50},  {50, 2},   {1, 9},   {3, 3},
                                       {3, 16},  {4, 4},   {33, 48},  {34, 32}, {35, 33},
                                       {67, 18}, {69, 80}, {5, 1027}, {7, 2064}};
    random_source rng = {1};
    adiag_context *context = open_context(device, 3, 0);
    for (adiag_type type = 0; type < (adiag_type)TYPE_COUNT; type++)
        for (size_t k = 0; k < COUNT_OF(shapes); k++)
            check_random(context, &rng, type, shapes[k][0], shapes[k][1]);
    check_random(context, &rng, ADIAG_TYPE_FLOAT64, 513, 385);
    adiag_context_free(context);
}

/* Gradients that are within a rounding error of each whole length, from either side. */
ON_EACH_DEVICE(sobel, rounding_at_whole_numbers)
{
    enum { TURNS = 80, LENGTHS = 257 };
    adiag_context *context = open_context(device, 2, 0);
    adiag_array picture = new_array(ADIAG_TYPE_FLOAT64, 3 * LENGTHS, 3 * TURNS);
    for (size_t length = 0; length < LENGTHS; length++) {
        for (size_t turn = 0; turn < TURNS; turn++) {
            const size_t centre = (3 * length + 1) * picture.columns + 3 * turn + 1;
            set_value(&picture, centre + 1, (double)length * cos((double)turn) / 2);
            set_value(&picture, centre + picture.columns, (double)length * sin((double)turn) / 2);
        }
    }
    cr_assert_gt(check_edges(context, &picture), 100);
    free_array(&picture);
    adiag_context_free(context);
}

/* Bytes take a path of their own on a GPU. Here (dx, dy) is (2a + 1, 2b + 1) and (2a, 2b) for every
 * a and b that does not saturate. */
ON_EACH_DEVICE(sobel, every_gradient_of_bytes)
{
    enum { SIDE = 128 };
    adiag_context *context = open_context(device, 2, 0);
    adiag_array picture = new_array(ADIAG_TYPE_UINT8, 3 * SIDE, 3 * SIDE);
    for (int corner = 0; corner < 2; corner++) {
        for (size_t k = 0; k < SIDE * SIDE; k++) {
            const size_t a = k % SIDE, b = k / SIDE,
                         centre = (3 * b + 1) * picture.columns + 3 * a + 1;
            set_value(&picture, centre + 1, a);
            set_value(&picture, centre + picture.columns, b);
            set_value(&picture, centre + picture.columns + 1, corner);
        }
        check_edges(context, &picture);
    }
    free_array(&picture);
    adiag_context_free(context);
}

ON_EACH_DEVICE(sobel, values_that_are_huge_tiny_or_missing)
{
    static const double odd[] = {NAN,    INFINITY, -INFINITY, 1e308, -1e308, 1e30,
                                 1e-310, 0,        0,         0,     0,      3};
    random_source rng = {2};
    adiag_context *context = open_context(device, 2, 0);
    adiag_array picture = new_array(ADIAG_TYPE_FLOAT64, 60, 60);
    for (size_t k = 0; k < 3600; k++)
        set_value(&picture, k,
                  random_between(&rng, 0, 3) ? 0 : odd[random_between(&rng, 0, COUNT_OF(odd) - 1)]);
    check_edges(context, &picture);
    free_array(&picture);
    adiag_context_free(context);
}

/* Not even three rows of the wide pictures fit. */
ON_EACH_DEVICE(sobel, in_pieces_under_a_budget)
{
    enum { BUDGET = 8 << 10 };
    random_source rng = {3};
    adiag_context *context = open_context(device, 2, BUDGET);
    check_random(context, &rng, ADIAG_TYPE_FLOAT32, 200, 36);
    check_random(context, &rng, ADIAG_TYPE_UINT8, 300, 64);
    check_random(context, &rng, ADIAG_TYPE_FLOAT64, 6, 1000);
    check_random(context, &rng, ADIAG_TYPE_UINT8, 5, 4000);
    cr_assert_leq(adiag_context_usage(context)->device_peak, BUDGET);
    adiag_context_free(context);
}
