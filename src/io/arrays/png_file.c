/* PNG through libpng's row interface, which leaves the stored samples as they are. */
#include "io/arrays/picture.h"
#include "io/arrays/table.h"

#include <png.h>
#include <stdlib.h>

/* libpng clears buffers for whole rows before it has seen a pixel. */
enum { MAX_READ_WIDTH = 1 << 24 };

static void on_bad_input(png_structp png, png_const_charp message)
{
    scanner_refuse(png_get_error_ptr(png), 0, "the PNG file cannot be read: %s", message);
    png_longjmp(png, 1);
}

/* They concern colour profiles and other chunks that are not used. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    const char *bytes = scanner_take(png_get_io_ptr(png), size);
    if (!bytes)
        png_error(png, "it is truncated");
    memcpy(to, bytes, size);
}

/* A pass over an interlaced file gives some of each row's pixels. Tells if one is not opaque. */
static bool read_pixels(png_structp png, size_t channels, int passes, png_bytep row, table *picture)
{
    bool translucent = false;
    for (int pass = 0; pass < passes; pass++) {
        const size_t first = passes > 1 ? (size_t)PNG_PASS_START_COL(pass) : 0;
        const size_t step = passes > 1 ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1;
        for (size_t y = 0; y < picture->rows; y++) {
            png_read_row(png, row, NULL);
            if (passes > 1 && !PNG_ROW_IN_INTERLACE_PASS(y, pass))
                continue;
            uint8_t *levels =
                (uint8_t *)byte_buffer_room(&picture->values, (y + 1) * picture->columns) +
                y * picture->columns;
            for (size_t x = first; x < picture->columns; x += step) {
                png_const_bytep pixel = row + x * channels;
                levels[x] =
                    (uint8_t)(channels < 3
                                  ? pixel[0]
                                  : (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) /
                                        1000);
                /* Alpha comes last, and makes the channels even. */
                translucent |= channels % 2 == 0 && pixel[channels - 1] != UINT8_MAX;
            }
        }
    }
    return translucent;
}

/* libpng reports a failure by longjmp, so the caller owns the memory. */
static void read_image(png_structp png, png_infop info, byte_buffer *row,
                       const table_options *options, table *picture)
{
    scanner *in = png_get_error_ptr(png);
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_read_fn(png, in, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    *picture = (table){.type = ADIAG_TYPE_UINT8,
                       .rows = png_get_image_height(png, info),
                       .columns = png_get_image_width(png, info)};
    if (table_check_size(in, picture, options) && picture->columns > MAX_READ_WIDTH)
        scanner_refuse(in, 0, "a PNG file may be at most %d pixels wide", MAX_READ_WIDTH);
    if (in->status != ADIAG_OK)
        return;
    png_set_expand(png); /* a palette to its colours, and 1, 2 or 4 bits to 0 to 255 */
    png_set_scale_16(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const bool translucent =
        read_pixels(png, png_get_channels(png, info), passes,
                    (png_bytep)byte_buffer_room(row, png_get_rowbytes(png, info)), picture);
    png_read_end(png, NULL);
    if (translucent)
        scanner_warn(in, 0,
                     "the picture has transparent pixels, but alpha is ignored; flatten it onto a "
                     "background first");
}

void png_file_read(scanner *in, const table_options *options, table *picture)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, on_bad_input, on_warning);
    png_infop info = must_have(png_create_info_struct(png));
    byte_buffer row = {0};
    read_image(png, info, &row, options, picture);
    free(row.bytes);
    png_destroy_read_struct(&png, &info, NULL);
}

static void on_failed_encoding(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
    out_of_memory();
}

static void on_flush(png_structp png)
{
    (void)png;
}

static void on_write(png_structp png, png_bytep from, size_t size)
{
    byte_buffer_append(png_get_io_ptr(png), from, size);
}

void png_file_encode(const raster *image, byte_buffer *file)
{
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_failed_encoding, on_warning);
    png_infop info = must_have(png_create_info_struct(png));
    png_set_write_fn(png, file, on_write, on_flush);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 image->colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (image->colour) /* plots repeat a few colours, which deflate finds best unfiltered */
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_write_info(png, info);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(png, image->bytes + y * image->width * (image->colour ? 3 : 1));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

void png_file_write(FILE *out, const raster *image)
{
    byte_buffer file = {0};
    png_file_encode(image, &file);
    fwrite(file.bytes, 1, file.size, out);
    free(file.bytes);
}
