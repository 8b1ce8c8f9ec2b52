/* Reads PGM, Netpbm's grey map: P2 in text, P5 in bytes. */
#include "io/arrays/table.h"

#include <ctype.h>

/* EOF at the end. A comment reads as the line end that closes it. */
static int next_character(scanner *in)
{
    for (bool in_comment = false; scanner_need(in, 1);) {
        const unsigned char character = (unsigned char)*in->next++;
        in->line += character == '\n';
        in_comment = character == '#' || (in_comment && character != '\n' && character != '\r');
        if (!in_comment)
            return character;
    }
    return EOF;
}

/* Takes the one blank after the digits too. */
static size_t next_number(scanner *in)
{
    int character;
    while (isspace(character = next_character(in)))
        continue;
    if (character == EOF)
        scanner_refuse(in, 0, "the PGM file is truncated");
    size_t number = 0;
    for (; isdigit(character); character = next_character(in))
        number = number < SIZE_MAX / 10 ? number * 10 + (size_t)(character - '0') : SIZE_MAX;
    if (character != EOF && !isspace(character))
        scanner_refuse(in, in->line, "the PGM file has something other than a whole number");
    return number;
}

static size_t next_binary(scanner *in, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)scanner_take(in, size);
    if (!bytes)
        scanner_refuse(in, 0, "the PGM file is truncated");
    return !bytes ? 0 : size == 1 ? bytes[0] : (size_t)bytes[0] << 8 | bytes[1];
}

void pgm_read(scanner *in, const table_options *options, table *picture)
{
    const bool binary = in->next[1] == '5';
    if (!binary)
        scanner_start_text(in);
    in->next += strlen("P5");
    picture->type = ADIAG_TYPE_UINT8;
    picture->columns = next_number(in);
    picture->rows = next_number(in);
    if (!table_check_size(in, picture, options))
        return;
    const size_t highest = next_number(in);
    if (highest == 0 || highest > UINT16_MAX) {
        scanner_refuse(in, 0, "the PGM file has a maximum outside 1 to 65535");
        return;
    }
    /* One byte ends a binary file's header. If that was half of a CRLF, every pixel has moved by
     * one, and the only sign is the last, which may look like a blank. */
    const bool shifted = binary && scanner_need(in, 0) && in->next[-1] == '\r';
    for (size_t k = 0; k < picture->rows * picture->columns && in->status == ADIAG_OK; k++) {
        const size_t sample =
            binary ? next_binary(in, highest > UINT8_MAX ? 2 : 1) : next_number(in);
        if (sample > highest)
            scanner_refuse(in, 0, "row %zu, column %zu: %zu is over the file's maximum of %zu",
                           k / picture->columns + 1, k % picture->columns + 1, sample, highest);
        const uint8_t level = (uint8_t)((sample * UINT8_MAX + highest / 2) / highest);
        byte_buffer_append(&picture->values, &level, 1);
    }
    while (scanner_need(in, 1)) {
        const int after = binary ? (int)next_binary(in, 1) : next_character(in);
        if (shifted || !isspace(after))
            scanner_refuse(in, 0, "the PGM file has more pixels than its header says%s",
                           shifted ? "; was it saved as text, with CRLF?" : "");
    }
}
