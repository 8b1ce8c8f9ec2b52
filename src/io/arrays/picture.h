/* Writes pictures for sobel and the plots. */
#ifndef IO_ARRAYS_PICTURE_H
#define IO_ARRAYS_PICTURE_H

#include "io/byte_buffer.h"

#include <stdio.h>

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
void picture_write(FILE *out, const raster *image, picture_format format);
void png_file_encode(const raster *image, byte_buffer *file);

#endif
