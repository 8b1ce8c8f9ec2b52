/* NumPy's file format for one array: booleans, integers or floats of either byte order, in up to
 * two dimensions. A vector is one column, as numpy.savetxt has it. */
#include "base/numbers.h"
#include "io/arrays/table.h"

#include <stdlib.h>

enum { PREAMBLE = 8, MAX_HEADER = 4096, CHUNK_VALUES = 1 << 13, ALIGNMENT = 64 };
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they are");

typedef struct npy_layout {
    char kind; /* b, u, i or f */
    bool big_endian, by_column;
    size_t size; /* of a value in the file */
} npy_layout;

static const unsigned char *take(scanner *in, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)scanner_take(in, size);
    if (!bytes)
        scanner_refuse(in, 0, "the .npy file is truncated");
    return bytes;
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

static void parse_type(scanner *in, const char *code, npy_layout *self, table *rows)
{
    static const char known[] = "f8 f4 f2 i8 i4 i2 i1 u8 u4 u2 u1 b1";
    const size_t length = strcspn(code, "'\" ");
    if (*code == '[') {
        scanner_refuse(in, 0, "the array holds records with named fields, not plain numbers");
    } else if (length != 3 || !strchr("<>|", *code) || !memmem(known, sizeof known, code + 1, 2)) {
        scanner_refuse(in, 0, "the array holds '%.*s', not integers or floats of up to 64 bits",
                       (int)MIN(length, 20), code);
    } else {
        *self = (npy_layout){
            .kind = code[1], .big_endian = code[0] == '>', .size = (size_t)(code[2] - '0')};
        rows->type = self->kind == 'f' ? (self->size == 8 ? ADIAG_TYPE_FLOAT64 : ADIAG_TYPE_FLOAT32)
                     : self->kind == 'i' ? ADIAG_TYPE_INT64
                     : self->size == 1   ? ADIAG_TYPE_UINT8
                                         : ADIAG_TYPE_UINT64;
    }
}

static void parse_shape(scanner *in, const char *text, table *rows)
{
    size_t shape[3] = {1, 1}, axis = 0;
    const bool opens = *text == '(';
    for (text += opens; axis < COUNT_OF(shape) && *text >= '0' && *text <= '9'; axis++) {
        shape[axis] = strtoull(text, NULL, 10);
        text += strspn(text, "0123456789");
        text += strspn(text, "L, ");
    }
    if (axis == COUNT_OF(shape))
        scanner_refuse(in, 0, "the array has more than two dimensions");
    else if (!opens || *text != ')')
        scanner_refuse(in, 0, "the .npy header has %s shape", opens ? "a malformed" : "no");
    rows->rows = shape[0];
    rows->columns = shape[1];
}

static npy_layout read_header(scanner *in, table *rows)
{
    const size_t field = in->next[strlen(NPY_MAGIC)] == 1 ? 2 : 4;
    const unsigned char *start = take(in, PREAMBLE + field);
    const uint64_t length = start ? to_integer(start + PREAMBLE, field, false) : 0;
    if (length > MAX_HEADER)
        scanner_refuse(in, 0, "the .npy header is too long for an array of numbers");
    char header[MAX_HEADER + 1] = "";
    if ((start = take(in, length)))
        memcpy(header, start, length);

    npy_layout self = {0};
    parse_type(in, value_of(header, "descr"), &self, rows);
    const char *order = value_of(header, "fortran_order");
    self.by_column = strncmp(order, "True", 4) == 0;
    if (!self.by_column && strncmp(order, "False", 5) != 0)
        scanner_refuse(in, 0, "the .npy header has no fortran_order");
    parse_shape(in, value_of(header, "shape"), rows);
    return self;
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

static void convert(const npy_layout *self, const unsigned char *from, char *to)
{
    uint64_t bits = to_integer(from, self->size, self->big_endian);
    if (self->kind == 'f' && self->size < sizeof(double)) {
        const uint32_t word = (uint32_t)bits;
        const float widened = from_half(bits);
        memcpy(to, self->size == 2 ? (const void *)&widened : &word, sizeof word);
        return;
    }
    const uint64_t sign = (uint64_t)1 << (8 * self->size - 1);
    if (self->kind == 'i')
        bits = (bits ^ sign) - sign;
    memcpy(to, &bits, self->size == 1 && self->kind != 'i' ? 1 : sizeof bits);
}

/* Memory grows with what is read, so a header alone cannot claim much. */
static void read_values(scanner *in, const npy_layout *self, table *rows)
{
    const size_t size = adiag_type_size(rows->type), count = rows->rows * rows->columns;
    const bool as_is = self->size == size && !self->by_column && !self->big_endian;
    for (size_t done = 0, step; done < count; done += step) {
        step = self->by_column ? count : MIN(count - done, CHUNK_VALUES);
        const unsigned char *from = take(in, MIN(step, SIZE_MAX / 8) * self->size);
        if (!from)
            return;
        char *to = byte_buffer_room(&rows->values, step * size);
        rows->values.size += step * size;
        if (as_is)
            memcpy(to, from, step * size);
        for (size_t k = 0; !as_is && k < step; k++) {
            const size_t stored =
                self->by_column ? k % rows->columns * rows->rows + k / rows->columns : k;
            convert(self, from + stored * self->size, to + k * size);
        }
    }
}

void npy_read(scanner *in, const table_options *options, table *rows)
{
    const npy_layout self = read_header(in, rows);
    const bool whole = self.by_column || !options->take;
    table_check_size(in, rows, options);
    for (size_t left = rows->rows; left > 0 && in->status == ADIAG_OK;) {
        rows->rows = whole ? left : MIN(left, DIVIDE_UP(options->piece_values, rows->columns));
        left -= rows->rows;
        read_values(in, &self, rows);
        if (left == 0 && scanner_need(in, 1))
            scanner_refuse(in, 0, "more data follows the array");
        table_hand_over(in, options, rows);
    }
}

void npy_write_header(FILE *out, const char *kind, size_t rows, size_t columns)
{
    enum { LENGTH = 2 * ALIGNMENT - PREAMBLE - 2 };
    char header[LENGTH];
    snprintf(header, sizeof header,
             "{'descr': '<%s', 'fortran_order': False, 'shape': (%zu, %zu), }", kind, rows,
             columns);
    fprintf(out, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, header);
}
