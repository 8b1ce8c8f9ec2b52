/* Reads and writes pictures (PNG, PGM, or a table of grey levels) for sobel and the plots. */
#ifndef IO_ARRAYS_PICTURE_H
#define IO_ARRAYS_PICTURE_H

#include "io/arrays/table.h"

/* A whole PNG, PGM or table, told apart by content. */
table_reader picture_read;

/* A stored sample on the scale from 0 to 255, rounded. */
static inline uint8_t picture_level(unsigned sample, unsigned highest)
{
    return (uint8_t)((sample * UINT8_MAX + highest / 2) / highest);
}

/* Bytes row by row: one a pixel, or red, green and blue. */
typedef struct raster {
    uint8_t *bytes;
    size_t width, height;
    bool colour;
} raster;

typedef enum picture_format {
    PICTURE_TEXT,
    PICTURE_TSV,
    PICTURE_CSV,
    PICTURE_NPY,
    PICTURE_PGM,
    PICTURE_PNG
} picture_format;

/* Only PNG takes colour. A failure to write is left in the state of the file. */
adiag_status picture_write(FILE *out, const raster *image, picture_format format,
                           adiag_error *error);

/* ---- The formats behind those ---- */

table_reader pgm_read, png_file_read;
adiag_status png_file_write(FILE *out, const raster *image, adiag_error *error);

#endif
