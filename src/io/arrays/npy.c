/* NumPy's file format for one array: booleans, integers or floats of either byte order, in up to
 * two dimensions. A vector is one column, as numpy.savetxt has it. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/arrays/table.h"

#include <stdlib.h>
#include <string.h>

enum { PREAMBLE = 8, MAX_HEADER = 4096, CHUNK_BYTES = 1 << 16, ALIGNMENT = 64 };
#define HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

typedef struct npy_reader {
    stream *input;
    char kind; /* b, u, i or f */
    bool big_endian, by_column;
    size_t size; /* of a value in the file */
    adiag_type type;
    size_t rows, columns;
} npy_reader;

static adiag_status refuse(const npy_reader *self, const char *cause, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: %s", stream_name(self->input), cause);
}

static adiag_status read_all(const npy_reader *self, void *to, size_t size, adiag_error *error)
{
    size_t count;
    TRY(stream_read(self->input, to, size, &count, error));
    return count == size ? ADIAG_OK : refuse(self, "the .npy file is truncated", error);
}

static uint64_t to_integer(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t k = 0; k < size; k++)
        bits = bits << 8 | bytes[big_endian ? k : size - 1 - k];
    return bits;
}

/* ---- The header, a Python dictionary ---- */

/* What follows a key; "" if it is missing. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static bool parse_type(npy_reader *self, const char *code)
{
    static const struct {
        const char *code;
        adiag_type type;
    } known[] = {{"f8", ADIAG_TYPE_FLOAT64}, {"f4", ADIAG_TYPE_FLOAT32}, {"f2", ADIAG_TYPE_FLOAT32},
                 {"i8", ADIAG_TYPE_INT64},   {"i4", ADIAG_TYPE_INT64},   {"i2", ADIAG_TYPE_INT64},
                 {"i1", ADIAG_TYPE_INT64},   {"u8", ADIAG_TYPE_UINT64},  {"u4", ADIAG_TYPE_UINT64},
                 {"u2", ADIAG_TYPE_UINT64},  {"u1", ADIAG_TYPE_UINT8},   {"b1", ADIAG_TYPE_UINT8}};
    if (strcspn(code, "'\"") != 3 || !strchr("<>|", code[0]))
        return false;
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        if (strncmp(code + 1, known[k].code, 2) == 0) {
            self->big_endian = code[0] == '>';
            self->kind = code[1];
            self->size = (size_t)(code[2] - '0');
            self->type = known[k].type;
            return true;
        }
    }
    return false;
}

static adiag_status parse_shape(npy_reader *self, const char *text, const table_options *options,
                                adiag_error *error)
{
    uint64_t shape[2] = {1, 1};
    if (*text++ != '(')
        return refuse(self, "the .npy header has no shape", error);
    for (size_t axis = 0; *text != ')'; axis++) {
        if (*text < '0' || *text > '9')
            return refuse(self, "the .npy header has a malformed shape", error);
        if (axis == COUNT_OF(shape))
            return refuse(self, "the array has more than two dimensions", error);
        char *end;
        shape[axis] = strtoull(text, &end, 10);
        text = end + strspn(end, "L, ");
    }
    self->rows = shape[0];
    self->columns = shape[1];
    return table_check_size(self->input, shape[0], shape[1], options, error);
}

static adiag_status read_header(npy_reader *self, const table_options *options, adiag_error *error)
{
    unsigned char start[PREAMBLE + 4];
    TRY(read_all(self, start, PREAMBLE, error));
    const size_t field = start[sizeof NPY_MAGIC - 1] == 1 ? 2 : 4;
    TRY(read_all(self, start + PREAMBLE, field, error));
    const uint64_t length = to_integer(start + PREAMBLE, field, false);
    char header[MAX_HEADER + 1];
    if (length > MAX_HEADER)
        return refuse(self, "the .npy header is too long for an array of numbers", error);
    TRY(read_all(self, header, length, error));
    header[length] = '\0';

    const char *code = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    if (*code == '[')
        return refuse(self, "the array holds records with named fields, not plain numbers", error);
    if (!parse_type(self, code))
        return FAIL(error, ADIAG_ERROR_FORMAT,
                    "%s: the array holds '%.*s', not integers or floats of up to 64 bits",
                    stream_name(self->input), (int)MIN(strcspn(code, "'\""), 20), code);
    self->by_column = strncmp(order, "True", 4) == 0;
    if (!self->by_column && strncmp(order, "False", 5) != 0)
        return refuse(self, "the .npy header has no fortran_order", error);
    return parse_shape(self, value_of(header, "shape"), options, error);
}

/* ---- The values ---- */

static float from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const float fraction = (float)(bits & 1023);
    const float magnitude = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                            : exponent == 0 ? ldexpf(fraction, -24)
                                            : ldexpf(fraction + 1024, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static void convert(const npy_reader *self, const unsigned char *from, char *to)
{
    uint64_t bits = to_integer(from, self->size, self->big_endian);
    if (self->type == ADIAG_TYPE_FLOAT32) {
        const uint32_t word = (uint32_t)bits;
        const float widened = from_half(bits);
        memcpy(to, self->size == 2 ? (const void *)&widened : &word, sizeof word);
        return;
    }
    const uint64_t sign = (uint64_t)1 << (8 * self->size - 1);
    if (self->kind == 'i')
        bits = (bits ^ sign) - sign;
    memcpy(to, &bits, sizeof bits);
}

/* Memory grows with what is read, so a header alone cannot claim much. */
static adiag_status read_values(const npy_reader *self, size_t count, table *rows,
                                adiag_error *error)
{
    const size_t size = adiag_type_size(self->type);
    const bool as_is = self->size == size && (size == 1 || self->big_endian == (HOST_ORDER == '>'));
    unsigned char chunk[CHUNK_BYTES];
    for (size_t done = 0, step; done < count; done += step) {
        step = MIN(count - done, CHUNK_BYTES / self->size);
        TRY(table_reserve(rows, done + step, error));
        char *to = (char *)rows->values + done * size;
        TRY(read_all(self, as_is ? (void *)to : chunk, step * self->size, error));
        for (size_t k = 0; !as_is && k < step; k++)
            convert(self, chunk + k * self->size, to + k * size);
    }
    return ADIAG_OK;
}

static adiag_status transpose(table *self, adiag_error *error)
{
    table turned = {.type = self->type, .rows = self->rows, .columns = self->columns};
    TRY(table_reserve(&turned, self->rows * self->columns, error));
    const size_t size = adiag_type_size(self->type);
    for (size_t row = 0; row < self->rows; row++)
        for (size_t column = 0; column < self->columns; column++)
            memcpy((char *)turned.values + (row * self->columns + column) * size,
                   (const char *)self->values + (column * self->rows + row) * size, size);
    table_free(self);
    *self = turned;
    return ADIAG_OK;
}

adiag_status npy_read(stream *input, const table_options *options, table *rows, adiag_error *error)
{
    npy_reader self = {.input = input};
    TRY(read_header(&self, options, error));
    const bool whole = self.by_column || !options->take;
    rows->type = self.type;
    rows->columns = self.columns;
    for (size_t left = self.rows; left > 0; left -= rows->rows) {
        rows->rows = whole ? left : MIN(left, DIVIDE_UP(options->piece_values, self.columns));
        TRY(read_values(&self, rows->rows * rows->columns, rows, error));
        if (self.by_column)
            TRY(transpose(rows, error));
        size_t surplus = 0;
        if (rows->rows == left)
            TRY(stream_read(input, &(char){0}, 1, &surplus, error));
        if (surplus)
            return refuse(&self, "more data follows the array", error);
        if (options->take)
            TRY(options->take(options->user, rows, error));
    }
    return ADIAG_OK;
}

void npy_write_header(FILE *out, const char *kind, size_t rows, size_t columns)
{
    enum { LENGTH = 2 * ALIGNMENT - PREAMBLE - 2 };
    char header[LENGTH];
    snprintf(header, sizeof header,
             "{'descr': '%c%s', 'fortran_order': False, 'shape': (%zu, %zu), }", HOST_ORDER, kind,
             rows, columns);
    fprintf(out, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, header);
}
