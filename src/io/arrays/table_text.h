/* A table of numbers in text. docs/companions.md gives the rules. */
#ifndef IO_ARRAYS_TABLE_TEXT_H
#define IO_ARRAYS_TABLE_TEXT_H

#include "io/arrays/table.h"

adiag_status table_text_open(stream *input, const table_options *options, table_reader **reader,
                             adiag_error *error);

#endif
