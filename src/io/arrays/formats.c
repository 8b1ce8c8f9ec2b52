/* Tells the format of a table or a picture, and hands over to its reader or writer. */
#include "base/digits.h"
#include "base/numbers.h"
#include "base/status.h"
#include "io/arrays/picture.h"

#include <ctype.h>
#include <string.h>

typedef enum table_format {
    TABLE_TEXT,
    TABLE_NPY,
    TABLE_PNG,
    TABLE_PGM,
    TABLE_OTHER_NETPBM
} table_format;

static bool starts_with(const stream *input, const char *magic)
{
    size_t count;
    return strncmp(stream_peek(input, &count), magic, strlen(magic)) == 0;
}

/* P1 to P6 may name a column too, so it takes a width to make a picture. The kinds that are not
 * read must have their height beside it. */
static table_format netpbm_format(const char *head)
{
    if (head[0] != 'P' || head[1] < '1' || head[1] > '6')
        return TABLE_TEXT;
    const char *at = head + 2;
    while (*at == '#' || isspace((unsigned char)*at))
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    const size_t digits = strspn(at, "0123456789"), blanks = strspn(at + digits, " \t");
    if (at == head + 2 || (*at && !digits))
        return TABLE_TEXT;
    if (head[1] == '2' || head[1] == '5')
        return TABLE_PGM;
    return isdigit((unsigned char)at[digits + blanks]) ? TABLE_OTHER_NETPBM : TABLE_TEXT;
}

static table_format table_format_of(const stream *input)
{
    size_t count;
    return starts_with(input, NPY_MAGIC)   ? TABLE_NPY
           : starts_with(input, "\x89PNG") ? TABLE_PNG
                                           : netpbm_format(stream_peek(input, &count));
}

/* What the stream is, if it is known to be no table. */
static const char *foreign_name(const stream *input)
{
    static const struct {
        const char *magic, *name;
    } foreign[] = {{"PK\3\4", "a zip archive, such as .xlsx or .npz; save it as CSV or .npy"},
                   {"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
                   {"\xff\xd8\xff", "a JPEG picture, which is not supported"}};
    static const char *const pictures[] = {
        [TABLE_PNG] = "a picture, not a table",
        [TABLE_PGM] = "a picture, not a table; if its first line is a header, start that with #",
        [TABLE_OTHER_NETPBM] = "a PBM or PPM picture, which is not supported"};
    for (size_t k = 0; k < COUNT_OF(foreign); k++)
        if (starts_with(input, foreign[k].magic))
            return foreign[k].name;
    return pictures[table_format_of(input)];
}

adiag_status table_read(stream *input, const table_options *options, table *rows,
                        adiag_error *error)
{
    const char *foreign = foreign_name(input);
    if (foreign)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: this is %s", stream_name(input), foreign);
    return (table_format_of(input) == TABLE_NPY ? npy_read : table_text_read)(input, options, rows,
                                                                              error);
}

adiag_status picture_read(stream *input, const table_options *options, table *picture,
                          adiag_error *error)
{
    const table_format format = table_format_of(input);
    if (format == TABLE_PNG)
        return png_file_read(input, options, picture, error);
    if (format == TABLE_PGM)
        return pgm_read(input, options, picture, error);
    return table_read(input, options, picture, error);
}

static void write_text(FILE *out, const raster *grey, char separator)
{
    for (size_t y = 0; y < grey->height; y++) {
        for (size_t x = 0; x < grey->width; x++) {
            char text[sizeof "255"];
            char *end = put_count(text, grey->bytes[y * grey->width + x]);
            *end++ = (char)(x + 1 < grey->width ? separator : '\n');
            fwrite_unlocked(text, 1, (size_t)(end - text), out);
        }
    }
}

adiag_status picture_write(FILE *out, const raster *image, picture_format format,
                           adiag_error *error)
{
    static const char separators[] = {
        [PICTURE_TEXT] = ' ', [PICTURE_TSV] = '\t', [PICTURE_CSV] = ','};
    switch (format) {
    case PICTURE_PNG:
        return png_file_write(out, image, error);
    case PICTURE_PGM:
        fprintf(out, "P5\n%zu %zu\n255\n", image->width, image->height);
        break;
    case PICTURE_NPY:
        npy_write_header(out, "u1", image->height, image->width);
        break;
    default:
        write_text(out, image, separators[format]);
        return ADIAG_OK;
    }
    fwrite(image->bytes, image->width, image->height, out);
    return ADIAG_OK;
}
