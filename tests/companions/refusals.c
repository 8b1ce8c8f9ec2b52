#include "companions/devices.h"

#include <string.h>

static uint8_t byte;

static void check_refused(adiag_array array, adiag_status expected, const char *cause)
{
    adiag_context *context = open_context(ADIAG_DEVICE_CPU, 1, 0);
    adiag_extremes found;
    adiag_error error;
    cr_assert_eq(adiag_minmax(context, &array, 0, &found, &error), expected);
    cr_assert(strstr(error.message, cause), "%s", error.message);
    cr_assert_eq(adiag_sobel(context, &array, &byte, NULL), expected);
    adiag_context_free(context);
}

Test(refusals, arrays_that_cannot_be)
{
    const size_t size = sizeof(adiag_array);
    check_refused((adiag_array){size, ADIAG_TYPE_UINT8, &byte, 0, 5}, ADIAG_ERROR_INPUT,
                  "no values");
    check_refused((adiag_array){size, ADIAG_TYPE_UINT8, NULL, 1, 1}, ADIAG_ERROR_ARGUMENT, "NULL");
    check_refused((adiag_array){size, (adiag_type)TYPE_COUNT, &byte, 1, 1}, ADIAG_ERROR_ARGUMENT,
                  "type");
    check_refused((adiag_array){0, ADIAG_TYPE_UINT8, &byte, 1, 1}, ADIAG_ERROR_ARGUMENT,
                  "adiag_array");
    check_refused((adiag_array){size, ADIAG_TYPE_UINT8, &byte, SIZE_MAX / 2, 4}, ADIAG_ERROR_LIMIT,
                  "memory");
}

Test(refusals, a_missing_argument_is_named)
{
    adiag_context *context = open_context(ADIAG_DEVICE_CPU, 1, 0);
    adiag_extremes found;
    adiag_error error;
    cr_assert_eq(adiag_minmax(context, NULL, 0, &found, &error), ADIAG_ERROR_ARGUMENT);
    cr_assert_str_eq(error.message, "the array is NULL");
    cr_assert_eq(adiag_sobel(NULL, NULL, &byte, &error), ADIAG_ERROR_ARGUMENT);
    cr_assert_str_eq(error.message, "the context is NULL");
    cr_assert_eq(adiag_pi(context, 0, 0, 1, NULL, &error), ADIAG_ERROR_ARGUMENT);
    cr_assert_str_eq(error.message, "the place for the hits is NULL");
    adiag_context_free(context);
}

Test(refusals, sizes_past_the_limits)
{
    adiag_context *context = open_context(ADIAG_DEVICE_CPU, 1, 0);
    const adiag_array picture = {sizeof picture, ADIAG_TYPE_UINT8, &byte, 32769, 65536};
    uint64_t hits;
    cr_assert_eq(adiag_sobel(context, &picture, &byte, NULL), ADIAG_ERROR_LIMIT);
    cr_assert_eq(adiag_pi(context, 0, 2, UINT64_MAX - 1, &hits, NULL), ADIAG_ERROR_LIMIT);
    adiag_context_free(context);
}

Test(refusals, an_endless_estimate_can_be_cancelled)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.progress = cancel_at_once;
    adiag_context *context;
    MUST(adiag_context_create(&options, &context, &error));
    uint64_t hits = 7;
    cr_assert_eq(adiag_pi(context, 0, 0, UINT64_MAX, &hits, NULL), ADIAG_ERROR_CANCELLED);
    cr_assert_eq(hits, 7);
    adiag_context_free(context);
}
