#include "support/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_test(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cr_assert_fail("%s", message);
    abort();
}

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail_test("the test is out of memory");
    return memory;
}

bool cancel_at_once(void *user, double fraction)
{
    (void)user, (void)fraction;
    return false;
}

void need_gpu(void)
{
    adiag_error error;
    int count = 0;
    if (adiag_gpu_count(&count, &error) == ADIAG_OK)
        return;
    const char *required = getenv("ANTIDIAG_REQUIRE_GPU");
    if (required && strcmp(required, "1") == 0)
        fail_test("a GPU is required: %s", error.message);
    /* Criterion shows a skip only when verbose, and a warning of its own fails the program. */
    fprintf(stderr, "skipped %s/%s: %s\n", criterion_current_suite->name,
            criterion_current_test->name, error.message);
    cr_skip_test();
}

bool gpu_is_emulated(void)
{
    adiag_gpu gpu = ADIAG_GPU_INIT;
    return adiag_gpu_describe(0, &gpu, NULL) == ADIAG_OK && strcmp(gpu.name, "emulator") == 0;
}

#ifdef __SANITIZE_THREAD__
static const bool only_races = true;
#else
static const bool only_races = false;
#endif

const char *tested_simd(size_t index)
{
    return only_races && index > 0 ? NULL : adiag_simd_name(index);
}

const char *oracle_simd(void)
{
    return only_races ? adiag_simd_name(0) : "scalar";
}

int test_scale(void)
{
    const char *text = getenv("ANTIDIAG_TEST_SCALE");
    const long scale = text ? strtol(text, NULL, 10) : 1;
    if (scale < 1 || scale > 100000)
        fail_test("ANTIDIAG_TEST_SCALE is '%s', not a whole number from 1", text);
    return (int)scale;
}

char *read_source_file(const char *name)
{
    const char *tree = getenv("ANTIDIAG_SOURCE");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", tree ? tree : ANTIDIAG_SOURCE, name);
    /* A test program that was built elsewhere runs from the top of the tree. */
    FILE *file = fopen(path, "r");
    if (!file)
        file = fopen(name, "r");
    char *text = NULL;
    size_t size = 0;
    if (!file || getdelim(&text, &size, '\0', file) < 0)
        fail_test("cannot read %s", path);
    fclose(file);
    return text;
}
