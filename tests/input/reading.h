/* Gives the sequence reader some bytes and shows what it made of them as one string. */
#ifndef INPUT_READING_H
#define INPUT_READING_H

#include "io/sequences/source.h"

#include <criterion/criterion.h>

/* All of these live until the test ends, which must be with `.fini = forget_files`. */
const char *file_with(const char *name, const void *bytes, size_t size);
const char *file_of(const char *text);
const char *pipe_of(const char *text);
/* `mode` is that of bgzf_open: "w" for BGZF and "wg" for gzip. */
const char *compressed_file(const char *mode, const void *bytes, size_t size);
/* Like printf. */
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The text `count` times over. */
char *repeated(const char *text, size_t count);
char *contents(const char *path, size_t *size);
void forget_files(void);

typedef struct reading {
    const char *region;
    adiag_alphabet alphabet; /* ADIAG_ALPHABET_AUTO: as judged */
    size_t block_records;    /* 0: no bound */
    int threads;
    bool mask, descriptions, sam;
    bool twice; /* and expect the same records after a rewind */
} reading;

/* "NAME:LETTERS[:QUALITIES] " for each record, "NAME@OFFSET/WHOLE:LETTERS " for a region, and
 * "[MESSAGE] " for each warning; or "error: MESSAGE" alone. What else is asked for follows the
 * name:
 * "(DESCRIPTION)", "<UNMASKED>" and "{FLAGS TAG ...}". Read groups come before the records. */
const char *read_path(const char *path, reading how);
/* The same for what is left in a source, without the warnings. */
const char *read_rest(sequence_source *source, size_t block_records);

sequence_source *open_or_fail(const char *path, bool rewindable, const char *region);

static inline const char *read_text(const char *text)
{
    return read_path(file_of(text), (reading){0});
}

/* A text, and all that reading it shows or a part of the error. */
typedef struct text_example {
    const char *text, *outcome;
} text_example;

void expect_refusal(const char *result, const char *cause);

#endif
