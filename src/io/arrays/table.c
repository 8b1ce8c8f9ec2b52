#include "io/arrays/table.h"

#include "base/numbers.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>

adiag_status table_reserve(table *self, size_t count, adiag_error *error)
{
    if (count <= self->capacity)
        return ADIAG_OK;
    const size_t capacity = MAX(count, self->capacity + self->capacity / 2 + 1024);
    void *values = reallocarray(self->values, capacity, adiag_type_size(self->type));
    if (!values)
        return OUT_OF_MEMORY(error);
    self->values = values;
    if (self->residues) {
        int16_t *residues = reallocarray(self->residues, capacity, sizeof *residues);
        if (!residues)
            return OUT_OF_MEMORY(error);
        self->residues = residues;
    }
    self->capacity = capacity;
    return ADIAG_OK;
}

void table_free(table *self)
{
    free(self->values);
    free(self->residues);
    *self = (table){0};
}

adiag_array table_array(const table *self)
{
    return (adiag_array){sizeof(adiag_array), self->type, self->values, self->rows, self->columns};
}

long double table_value(const table *self, size_t index)
{
    switch (self->type) {
    case ADIAG_TYPE_FLOAT32:
        return ((const float *)self->values)[index];
    case ADIAG_TYPE_INT64:
        return (long double)((const int64_t *)self->values)[index];
    case ADIAG_TYPE_UINT64:
        return (long double)((const uint64_t *)self->values)[index];
    case ADIAG_TYPE_UINT8:
        return ((const uint8_t *)self->values)[index];
    default:
        return (long double)((const double *)self->values)[index] +
               (self->residues ? self->residues[index] : 0);
    }
}

adiag_status table_check_size(const stream *input, uint64_t rows, uint64_t columns,
                              const table_options *options, adiag_error *error)
{
    if (rows == 0 || columns == 0)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: no numbers", stream_name(input));
    if (rows > options->max_values / columns)
        return FAIL(error, ADIAG_ERROR_LIMIT,
                    "%s: %" PRIu64 " rows of %" PRIu64 " are over the limit of %zu values",
                    stream_name(input), rows, columns, options->max_values);
    return ADIAG_OK;
}
