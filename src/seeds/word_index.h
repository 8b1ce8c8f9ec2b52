/* Every place of every word of some targets. Places are sorted by word, so those of a shorter word
 * are one range too: all that begin with it.
 *
 * A word that runs past its segment's end, or holds an ambiguous letter after its first, is read as
 * some word of bases. That only adds places, so no count of them is ever too low. Where such a
 * letter may stand for a match, a word has its place under each reading, or else is listed as
 * blurred. */
#ifndef SEEDS_WORD_INDEX_H
#define SEEDS_WORD_INDEX_H

#include "runtime/call.h"

enum { LONGEST_WORD = 13 };
enum { INDEX_BYTES_PER_LETTER = 11 }; /* while it is built; readings may add 3 */

/* A part of a target. The segments end to end are the text, in which places count. */
typedef struct text_segment {
    size_t target;
    uint32_t start, length;
    uint32_t place;
} text_segment;

/* A word with both bases and ambiguous letters. */
typedef struct blurred_word {
    uint32_t place, word;
    uint32_t unknown; /* both bits of each ambiguous letter */
} blurred_word;

/* Starts as {0}. Whoever builds it fills in the fields above the blank line. */
struct adiag_index {
    LIST(text_segment) segments; /* none is empty */
    uint32_t text_length;
    int word_length;
    const adiag_sequence *targets; /* that it is kept for, or NULL */
    size_t target_count;
    uint32_t lap;        /* letters of a circle's second lap that it has */
    double forgone_time; /* that it would have saved so far */

    uint32_t *first; /* for each word and one more, where its places begin */
    uint32_t *places;
    bool has_bad_letter;
    blurred_word *blurred; /* NULL if they are too many to keep */
    size_t blurred_count;
    arena memory;
};

/* The longest that still occurs about once in so many letters. */
int word_length_for(double letters);

/* `wanted` is NULL, or has a bit for each word, and the others are left out. */
adiag_status index_build(adiag_index *index, const call *owner, const uint64_t *wanted,
                         adiag_error *error);

const text_segment *segment_at(const adiag_index *self, uint32_t place);

/* Leaves only the forgone time. */
void index_clear(adiag_index *self);

#endif
