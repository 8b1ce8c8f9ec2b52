/* Reads PGM, Netpbm's grey map: P2 in text, P5 in bytes. */
#include "io/arrays/picture.h"

#include "base/status.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct pgm_reader {
    stream *input;
    unsigned char buffer[1 << 14];
    size_t at, count;
    uint64_t line; /* in the part that is text */
    int last;      /* the character read last there */
} pgm_reader;

static adiag_status refuse(const pgm_reader *self, const char *cause, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: the PGM file %s", stream_name(self->input), cause);
}

/* EOF at the end. */
static adiag_status next_byte(pgm_reader *self, int *byte, adiag_error *error)
{
    if (self->at == self->count) {
        self->at = 0;
        TRY(stream_read(self->input, self->buffer, sizeof self->buffer, &self->count, error));
    }
    *byte = self->at < self->count ? self->buffer[self->at++] : EOF;
    return ADIAG_OK;
}

/* A comment reads as the line end that closes it. */
static adiag_status next_character(pgm_reader *self, int *character, adiag_error *error)
{
    TRY(next_byte(self, character, error));
    if (*character == '#')
        while (*character != '\n' && *character != '\r' && *character != EOF)
            TRY(next_byte(self, character, error));
    self->line += self->last == '\n' || (self->last == '\r' && *character != '\n');
    self->last = *character;
    return ADIAG_OK;
}

static adiag_status next_visible(pgm_reader *self, int *character, adiag_error *error)
{
    do
        TRY(next_character(self, character, error));
    while (isspace(*character));
    return ADIAG_OK;
}

/* Takes the one blank after the digits too. */
static adiag_status next_number(pgm_reader *self, uint64_t *number, adiag_error *error)
{
    int character;
    TRY(next_visible(self, &character, error));
    if (character == EOF)
        return refuse(self, "is truncated", error);
    for (*number = 0; isdigit(character);) {
        *number =
            *number < UINT64_MAX / 10 ? *number * 10 + (uint64_t)(character - '0') : UINT64_MAX;
        TRY(next_character(self, &character, error));
    }
    if (character != EOF && !isspace(character))
        return FAIL(error, ADIAG_ERROR_FORMAT,
                    "%s: line %" PRIu64 ": the PGM file has something other than a whole number",
                    stream_name(self->input), self->line);
    return ADIAG_OK;
}

static adiag_status next_binary(pgm_reader *self, bool wide, uint64_t *sample, adiag_error *error)
{
    int high = 0, low;
    if (wide)
        TRY(next_byte(self, &high, error));
    TRY(next_byte(self, &low, error));
    if (low == EOF)
        return refuse(self, "is truncated", error);
    *sample = (uint64_t)high << 8 | (uint64_t)low;
    return ADIAG_OK;
}

/* One byte ends a binary file's header. If that was half of a CRLF, every pixel has moved by one,
 * and the only sign is the last, which may look like a blank. */
static adiag_status check_end(pgm_reader *self, bool binary, adiag_error *error)
{
    const bool shifted = binary && self->last == '\r';
    int after;
    do
        TRY(binary ? next_byte(self, &after, error) : next_character(self, &after, error));
    while (isspace(after) && !shifted);
    if (after == EOF)
        return ADIAG_OK;
    return refuse(self,
                  shifted ? "has more pixels than its header says; was it saved as text, with CRLF?"
                          : "has more pixels than its header says",
                  error);
}

static adiag_status read_samples(pgm_reader *self, bool binary, unsigned highest, table *picture,
                                 adiag_error *error)
{
    for (size_t k = 0; k < picture->rows * picture->columns; k++) {
        uint64_t sample;
        TRY(binary ? next_binary(self, highest > UINT8_MAX, &sample, error)
                   : next_number(self, &sample, error));
        if (sample > highest)
            return FAIL(error, ADIAG_ERROR_FORMAT,
                        "%s: row %zu, column %zu: %" PRIu64 " is over the file's maximum of %u",
                        stream_name(self->input), k / picture->columns + 1,
                        k % picture->columns + 1, sample, highest);
        if (k == picture->capacity)
            TRY(table_reserve(picture, k + 1, error));
        ((uint8_t *)picture->values)[k] = picture_level((unsigned)sample, highest);
    }
    return check_end(self, binary, error);
}

adiag_status pgm_read(stream *input, const table_options *options, table *picture,
                      adiag_error *error)
{
    pgm_reader self = {.input = input, .line = 1};
    int kind;
    uint64_t width, height, highest;
    TRY(next_byte(&self, &kind, error));
    TRY(next_byte(&self, &kind, error));
    TRY(next_number(&self, &width, error));
    TRY(next_number(&self, &height, error));
    TRY(table_check_size(input, height, width, options, error));
    TRY(next_number(&self, &highest, error));
    if (highest == 0 || highest > UINT16_MAX)
        return refuse(&self, "has a maximum outside 1 to 65535", error);
    *picture = (table){.type = ADIAG_TYPE_UINT8, .rows = height, .columns = width};
    return read_samples(&self, kind == '5', (unsigned)highest, picture, error);
}
