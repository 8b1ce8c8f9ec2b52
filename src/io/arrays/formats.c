/* Tells the format of a table or a picture, and hands over to its reader. */
#include "base/numbers.h"
#include "io/arrays/table.h"

#include <ctype.h>

static bool starts_with(const char *head, const char *magic)
{
    return strncmp(head, magic, strlen(magic)) == 0;
}

/* P1 to P6 may name a column too, so it takes a width to make a picture. The kinds that are not
 * read must have their height beside it. */
static bool is_netpbm(const char *head)
{
    if (head[0] != 'P' || head[1] < '1' || head[1] > '6')
        return false;
    const char *at = head + 2;
    while (*at == '#' || isspace((unsigned char)*at))
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    const size_t digits = strspn(at, "0123456789"), blanks = strspn(at + digits, " \t");
    return at > head + 2 && (digits || !*at) &&
           (strchr("25", head[1]) || isdigit((unsigned char)at[digits + blanks]));
}

static table_reader *choose_reader(scanner *in, bool takes_pictures)
{
    static const char *const foreign[][2] = {
        {"PK\3\4", "a zip archive, such as .xlsx or .npz; save it as CSV or .npy"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
        {"\xff\xd8\xff", "a JPEG picture, which is not supported"}};
    scanner_need(in, HEAD_SIZE);
    const char *head = in->next;
    for (size_t k = 0; k < COUNT_OF(foreign); k++)
        if (starts_with(head, foreign[k][0]))
            scanner_refuse(in, 0, "this is %s", foreign[k][1]);
    const bool is_png = starts_with(head, "\x89PNG");
    if (!is_png && !is_netpbm(head))
        return starts_with(head, NPY_MAGIC) ? npy_read : table_text_read;
    if (!is_png && !strchr("25", head[1]))
        scanner_refuse(in, 0, "this is a PBM or PPM picture, which is not supported");
    if (!takes_pictures)
        scanner_refuse(in, 0, "this is a picture, not a table%s",
                       is_png ? "" : "; if its first line is a header, start that with #");
    return is_png ? png_file_read : pgm_read;
}

adiag_status table_read(const char *path, const table_options *options, table *rows,
                        adiag_error *error)
{
    scanner in = {.warn = options->warn, .user = options->user};
    scanner_open(&in, path, options->threads);
    choose_reader(&in, options->takes_pictures)(&in, options, rows);
    scanner_close(&in);
    return scanner_status(&in, error);
}
