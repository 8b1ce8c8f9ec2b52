#include "io/arrays/picture.h"

#include "base/digits.h"
#include "base/status.h"
#include "io/arrays/npy.h"

adiag_status picture_read(stream *input, const table_options *options, table *picture,
                          adiag_error *error)
{
    const table_format format = table_format_of(input);
    if (format == TABLE_PNG)
        return png_file_read(input, options, picture, error);
    if (format == TABLE_PGM)
        return pgm_read(input, options, picture, error);
    table_reader *reader;
    TRY(table_open(input, options, &reader, error));
    const adiag_status status = reader->read(reader, SIZE_MAX, picture, error);
    reader->close(reader);
    return status;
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
        pgm_write(out, image);
        return ADIAG_OK;
    case PICTURE_NPY:
        npy_write_header(out, "u1", image->height, image->width);
        fwrite(image->bytes, image->width, image->height, out);
        return ADIAG_OK;
    default:
        write_text(out, image, separators[format]);
        return ADIAG_OK;
    }
}
