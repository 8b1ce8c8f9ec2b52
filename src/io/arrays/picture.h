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

void png_file_encode(const raster *image, byte_buffer *file);
/* A failure to write is left in the state of the file. */
void png_file_write(FILE *out, const raster *image);

#endif
