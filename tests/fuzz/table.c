/* Beyond surviving any bytes as a table or a picture, the reader must give the same values row by
 * row as all at once, and each value must survive being printed and read again. */
#include "io/arrays/table.h"
#include "memory_file.h"
#include "require.h"

#include <htslib/hts_log.h>
#include <string.h>

enum { MAX_VALUES = 1 << 16 };

static bool same(long double a, long double b)
{
    return a == b || (isnan(a) && isnan(b));
}

typedef struct second_reading {
    const char *path;
    const table *whole;
    size_t at;
} second_reading;

static void check_warning(void *reading, const char *message)
{
    REQUIRE(strstr(message, ((const second_reading *)reading)->path));
}

static void check_printing(const table *values, size_t index)
{
    const long double value = table_value(values, index);
    const bool single = values->type == ADIAG_TYPE_FLOAT32;
    const numeral_text text = numeral_format(value, single);
    numeral again;
    REQUIRE(numeral_parse(text.digits, strlen(text.digits), &again));
    REQUIRE(same(single ? (float)again.value : (long double)again.value + again.residue, value));
}

static void compare_rows(void *reading, const table *rows)
{
    second_reading *self = reading;
    const table *whole = self->whole;
    REQUIRE(rows->columns == whole->columns && rows->type == whole->type);
    REQUIRE(self->at + rows->rows * rows->columns <= whole->rows * whole->columns);
    for (size_t k = 0; k < rows->rows * rows->columns; k++)
        REQUIRE(same(table_value(rows, k), table_value(whole, self->at++)));
}

static void check_rows(table_options options)
{
    const second_reading *reading = options.user;
    options.take = compare_rows;
    options.piece_values = 1;
    table rows = {0};
    REQUIRE(table_read(reading->path, &options, &rows, &(adiag_error){0}) == ADIAG_OK);
    REQUIRE(reading->at == reading->whole->rows * reading->whole->columns);
    table_free(&rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hts_set_log_level(HTS_LOG_OFF);
    memory_file file = memory_file_create(data, size);
    table whole = {0};
    second_reading reading = {file.path, &whole, 0};
    const table_options options = {(decimal_mark)(size % 3), MAX_VALUES, .takes_pictures = true,
                                   .warn = check_warning, .user = &reading};
    adiag_error error;
    const adiag_status status = table_read(file.path, &options, &whole, &error);
    if (status == ADIAG_OK) {
        REQUIRE(whole.rows > 0 && whole.columns > 0 && whole.rows * whole.columns <= MAX_VALUES);
        check_printing(&whole, 0);
        check_printing(&whole, whole.rows * whole.columns - 1);
        if (whole.type != ADIAG_TYPE_UINT8 ||
            (size > strlen(NPY_MAGIC) && memcmp(data, NPY_MAGIC, strlen(NPY_MAGIC)) == 0))
            check_rows(options);
    } else {
        REQUIRE(strstr(error.message, file.path));
    }
    table_free(&whole);
    close(file.descriptor);
    return 0;
}
