#include "companions/devices.h"
#include "support/random.h"

#include <stdlib.h>

static adiag_extremes plain_scan(const adiag_array *array, size_t start, size_t end)
{
    adiag_extremes found = {ADIAG_NOWHERE, ADIAG_NOWHERE, 0};
    for (size_t k = start; k < end; k++) {
        const long double value = get_value(array, k);
        if (isnan(value))
            continue;
        if (found.count == 0 || value < get_value(array, found.min_index))
            found.min_index = k;
        if (found.count == 0 || value > get_value(array, found.max_index))
            found.max_index = k;
        found.count++;
    }
    return found;
}

static void check_same(adiag_extremes found, adiag_extremes expected, const adiag_array *array)
{
    if (found.min_index != expected.min_index || found.max_index != expected.max_index ||
        found.count != expected.count)
        fail_test("type %d, %zu values: min at %zu, max at %zu, count %zu; expected %zu, %zu, %zu",
                  (int)array->type, array->rows * array->columns, found.min_index, found.max_index,
                  found.count, expected.min_index, expected.max_index, expected.count);
}

static void check_whole(adiag_context *context, const adiag_array *array, adiag_extremes expected)
{
    adiag_extremes found;
    MUST(adiag_minmax(context, array, 0, &found, &error));
    check_same(found, expected, array);
}

static void check_segments(adiag_context *context, const adiag_array *array, size_t segment)
{
    const size_t count = array->rows * array->columns, segments = DIVIDE_UP(count, segment);
    adiag_extremes *found = must_allocate(segments, sizeof *found);
    MUST(adiag_minmax(context, array, segment, found, &error));
    for (size_t k = 0; k < segments; k++)
        check_same(found[k], plain_scan(array, k * segment, MIN((k + 1) * segment, count)), array);
    free(found);
}

/* Few levels make ties, and many make lone extremes. */
static adiag_array random_array(random_source *rng, adiag_type type, size_t count)
{
    adiag_array array = new_array(type, 1, count);
    const bool floating = type == ADIAG_TYPE_FLOAT32 || type == ADIAG_TYPE_FLOAT64;
    const size_t levels = type == ADIAG_TYPE_UINT8 ? 255 : random_between(rng, 0, 1) ? 50 : 1000000;
    const long double base = type == ADIAG_TYPE_UINT64 ? 0x1p63L - 20
                             : type == ADIAG_TYPE_UINT8
                                 ? 0
                                 : -(long double)random_between(rng, 0, 2 * levels);
    for (size_t k = 0; k < count; k++)
        set_value(&array, k,
                  floating && random_between(rng, 0, 9) == 0
                      ? NAN
                      : base + random_between(rng, 0, levels));
    return array;
}

ON_EACH_DEVICE(minmax, one_spectrum_a_thousand_times)
{
    adiag_context *context = open_context(device, 4, 0);
    adiag_array spectrum = new_array(ADIAG_TYPE_FLOAT32, 1, 65536);
    for (size_t k = 0; k < spectrum.columns; k++)
        set_value(&spectrum, k, k == 0 ? 5 : k == 10254 ? -15 : 1);
    /* The emulator runs its threads in one order, so there is nothing to learn from repeating. */
    for (int run = 0; run < (device == ADIAG_DEVICE_GPU && gpu_is_emulated() ? 3 : 1000); run++)
        check_whole(context, &spectrum, (adiag_extremes){10254, 0, 65536});
    free_array(&spectrum);
    adiag_context_free(context);
}

ON_EACH_DEVICE(minmax, extremes_in_any_cell)
{
    adiag_context *context = open_context(device, 2, 0);
    adiag_array table = new_array(ADIAG_TYPE_INT64, 100, 100);
    const size_t step = device == ADIAG_DEVICE_GPU && gpu_is_emulated() ? 101 : 1;
    for (size_t cell = 0; cell < 10000; cell += step) {
        const size_t opposite = 9999 - cell;
        set_value(&table, cell, -1);
        set_value(&table, opposite, 1);
        check_whole(context, &table, (adiag_extremes){cell, opposite, 10000});
        set_value(&table, cell, 0);
        set_value(&table, opposite, 0);
    }
    free_array(&table);
    adiag_context_free(context);
}

ON_EACH_DEVICE(minmax, lengths_and_segments_off_every_block)
{
    static const size_t counts[] = {1, 2, 3, 15, 17, 31, 33, 255, 4095, 4097, 16383, 16385, 70001};
    static const size_t segments[] = {1, 3, 19, 1000, 4099, 16384, 33333};
    random_source rng = {1};
    adiag_context *context = open_context(device, 3, 0);
    for (adiag_type type = 0; type < (adiag_type)TYPE_COUNT; type++) {
        for (size_t k = 0; k < COUNT_OF(counts); k++) {
            adiag_array array = random_array(&rng, type, counts[k]);
            check_segments(context, &array, counts[k]);
            for (size_t s = 0; s < COUNT_OF(segments); s++)
                if (segments[s] < counts[k] && counts[k] / segments[s] < 100)
                    check_segments(context, &array, segments[s]);
            free_array(&array);
        }
    }
    adiag_context_free(context);
}

/* Long enough for several tasks, and for more parts than a warp gathers. */
ON_EACH_DEVICE(minmax, long_segments)
{
    random_source rng = {2};
    adiag_context *context = open_context(device, 7, 0);
    adiag_array array = random_array(&rng, ADIAG_TYPE_FLOAT32, 1300003);
    check_segments(context, &array, 1300003);
    check_segments(context, &array, 600001);
    free_array(&array);
    adiag_context_free(context);
}

ON_EACH_DEVICE(minmax, values_at_the_bounds_of_their_type)
{
    static const struct {
        long double values[4];
        adiag_extremes expected;
        adiag_type type;
    } cases[] = {
        {{-3, -1, -7, -2}, {2, 1, 4}, ADIAG_TYPE_FLOAT32},
        {{INFINITY, INFINITY, INFINITY, INFINITY}, {0, 0, 4}, ADIAG_TYPE_FLOAT32},
        {{NAN, -INFINITY, -INFINITY, NAN}, {1, 1, 2}, ADIAG_TYPE_FLOAT64},
        {{1, INFINITY, -INFINITY, NAN}, {2, 1, 3}, ADIAG_TYPE_FLOAT64},
        {{NAN, NAN, NAN, NAN}, {ADIAG_NOWHERE, ADIAG_NOWHERE, 0}, ADIAG_TYPE_FLOAT64},
        {{0.0L, -0.0L, 0.0L, -0.0L}, {0, 0, 4}, ADIAG_TYPE_FLOAT64},
        {{0, 0x1p-149L, -0x1p-149L, 0}, {2, 1, 4}, ADIAG_TYPE_FLOAT32},
        {{INT64_MAX - 1, INT64_MAX, INT64_MIN + 1, INT64_MIN}, {3, 1, 4}, ADIAG_TYPE_INT64},
        {{INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX}, {0, 0, 4}, ADIAG_TYPE_INT64},
        {{UINT64_MAX - 1, 1, UINT64_MAX, 0}, {3, 2, 4}, ADIAG_TYPE_UINT64},
        {{0, 0, 0, 0}, {0, 0, 4}, ADIAG_TYPE_UINT8},
    };
    adiag_context *context = open_context(device, 1, 0);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        adiag_array array = new_array(cases[k].type, 2, 2);
        for (size_t at = 0; at < 4; at++)
            set_value(&array, at, cases[k].values[at]);
        check_whole(context, &array, cases[k].expected);
        free_array(&array);
    }
    adiag_context_free(context);
}

ON_EACH_DEVICE(minmax, parts_that_hold_only_nan)
{
    adiag_context *context = open_context(device, 2, 0);
    adiag_array array = new_array(ADIAG_TYPE_FLOAT32, 1, 50000);
    for (size_t k = 0; k < array.columns; k++)
        set_value(&array, k, k == 20000 || k == 49999 ? INFINITY : NAN);
    check_whole(context, &array, (adiag_extremes){20000, 20000, 2});
    check_segments(context, &array, 17000);
    free_array(&array);
    adiag_context_free(context);
}

ON_EACH_DEVICE(minmax, in_pieces_under_a_budget)
{
    static const size_t budgets[] = {4 << 10, 300 << 10};
    static const size_t segments[] = {100, 40000, 100003};
    random_source rng = {3};
    adiag_array array = random_array(&rng, ADIAG_TYPE_FLOAT32, 100003);
    for (size_t b = 0; b < COUNT_OF(budgets); b++) {
        adiag_context *context = open_context(device, 2, budgets[b]);
        for (size_t s = 0; s < COUNT_OF(segments); s++)
            check_segments(context, &array, segments[s]);
        cr_assert_leq(adiag_context_usage(context)->device_peak, budgets[b]);
        adiag_context_free(context);
    }
    free_array(&array);
}
