/* Text that is made of letters but is not the sequence that it would be read as. These only look;
 * the readers warn or refuse. A `line` ends in a newline or a zero. */
#ifndef IO_SEQUENCES_MISTAKES_H
#define IO_SEQUENCES_MISTAKES_H

#include "io/sequences/letters.h"

enum { MISTAKE_REACH = 256 }; /* the bytes of a line that are looked at */

/* Such as "Met-Val-Leu", "MET VAL LEU" or "MetValLeu". */
bool has_three_letter_codes(const char *line);
/* The size of what an export writes for a missing sequence, if that is the whole line; else 0. */
size_t placeholder_size(const char *line);
bool seems_words(const char *line);
/* In an oligo as a vendor writes it: where a note, a label or the mark of a modified base starts,
 * or NULL. */
const char *find_oligo_note(const char *line, adiag_alphabet alphabet);
/* Whether the header line that ends at `end` has a sequence as its last word. */
bool ends_in_sequence(const char *end);

/* False if a line of nothing but the common letters can be none of the first four. */
static inline bool may_be_words(const char *line)
{
    return is_lower(line[1]) && (!is_lower(line[0]) || line[0] == 'n');
}

#endif
