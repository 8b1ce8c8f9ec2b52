#include "io/arrays/table.h"

#include <stdlib.h>

void table_free(table *self)
{
    free(self->values.bytes);
    free(self->residues.bytes);
    *self = (table){0};
}

adiag_array table_array(const table *self)
{
    return (adiag_array){sizeof(adiag_array), self->type, self->values.bytes, self->rows,
                         self->columns};
}

long double table_value(const table *self, size_t index)
{
    const void *values = self->values.bytes;
    const int16_t *residues = (const void *)self->residues.bytes;
    switch (self->type) {
    case ADIAG_TYPE_FLOAT32:
        return ((const float *)values)[index];
    case ADIAG_TYPE_INT64:
        return (long double)((const int64_t *)values)[index];
    case ADIAG_TYPE_UINT64:
        return (long double)((const uint64_t *)values)[index];
    case ADIAG_TYPE_UINT8:
        return ((const uint8_t *)values)[index];
    default:
        return (long double)((const double *)values)[index] +
               (index < self->residues.size / sizeof *residues ? residues[index] : 0);
    }
}

bool table_check_size(scanner *in, const table *claimed, const table_options *options)
{
    if (claimed->rows == 0 || claimed->columns == 0)
        scanner_refuse(in, 0, "no numbers");
    else if (claimed->rows > options->max_values / claimed->columns)
        scanner_refuse(in, 0, "%zu rows of %zu are over the limit of %zu values", claimed->rows,
                       claimed->columns, options->max_values);
    return in->status == ADIAG_OK;
}

void table_hand_over(scanner *in, const table_options *options, table *rows)
{
    if (!options->take || in->status != ADIAG_OK)
        return;
    options->take(options->user, rows);
    rows->rows = rows->values.size = rows->residues.size = 0;
}
