/* Detects the format of a table or a picture, and opens a table with its format's reader. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/arrays/npy.h"

#include <ctype.h>
#include <string.h>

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

table_format table_format_of(const stream *input)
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

adiag_status table_open(stream *input, const table_options *options, table_reader **reader,
                        adiag_error *error)
{
    const char *foreign = foreign_name(input);
    if (foreign)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: this is %s", stream_name(input), foreign);
    return table_format_of(input) == TABLE_NPY ? npy_open(input, options, reader, error)
                                               : table_text_open(input, options, reader, error);
}
