/* PNG through libpng's row interface, which leaves the stored samples as they are. libpng reports a
 * failure by longjmp, so all state that outlives one is kept by the caller of setjmp's function. */
#include "io/arrays/picture.h"

#include "base/status.h"

#include <png.h>
#include <stdlib.h>

/* libpng clears buffers for whole rows before it has seen a pixel. */
enum { MAX_READ_WIDTH = 1 << 24 };

typedef struct png_job {
    png_structp png;
    png_infop info;
    png_bytep row;
    stream *input;    /* NULL when writing */
    bool translucent; /* in some pixel */
    adiag_status status;
    adiag_error *error;
} png_job;

static void on_error(png_structp png, png_const_charp message)
{
    png_job *job = png_get_error_ptr(png);
    if (job->status == ADIAG_OK && job->input)
        job->status = FAIL(job->error, ADIAG_ERROR_FORMAT, "%s: the PNG file cannot be read: %s",
                           stream_name(job->input), message);
    else if (job->status == ADIAG_OK)
        job->status = FAIL(job->error, ADIAG_ERROR_MEMORY, "cannot make the PNG file: %s", message);
    png_longjmp(png, 1);
}

/* They concern colour profiles and other chunks that are not used. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    png_job *job = png_get_io_ptr(png);
    size_t count;
    job->status = stream_read(job->input, to, size, &count, job->error);
    if (job->status != ADIAG_OK || count < size)
        png_error(png, "it is truncated");
}

static void on_write(png_structp png, png_bytep from, size_t size)
{
    fwrite(from, 1, size, png_get_io_ptr(png));
}

static uint8_t grey_level(png_const_bytep pixel, bool wide, bool colour)
{
    unsigned levels[3];
    for (size_t k = 0; k < (colour ? 3U : 1U); k++)
        levels[k] = wide ? picture_level(png_get_uint_16(pixel + 2 * k), UINT16_MAX) : pixel[k];
    return (uint8_t)(colour ? (299 * levels[0] + 587 * levels[1] + 114 * levels[2] + 500) / 1000
                            : levels[0]);
}

/* The pixels that one pass of an interlaced file holds; all of them in any other. */
typedef struct png_pass {
    size_t top, left, down, across;
} png_pass;

static adiag_status read_pass(png_job *job, png_pass pass, table *picture)
{
    const bool wide = png_get_bit_depth(job->png, job->info) == 16;
    const size_t channels = png_get_channels(job->png, job->info);
    for (size_t y = pass.top; y < picture->rows && pass.left < picture->columns; y += pass.down) {
        png_read_row(job->png, job->row, NULL);
        TRY(table_reserve(picture, (y + 1) * picture->columns, job->error));
        uint8_t *levels = (uint8_t *)picture->values + y * picture->columns;
        png_const_bytep pixel = job->row;
        for (size_t x = pass.left; x < picture->columns; x += pass.across) {
            levels[x] = grey_level(pixel, wide, channels >= 3);
            pixel += wide ? 2 * channels : channels;
            /* Alpha comes last, and makes the channels even. */
            job->translucent |=
                channels % 2 == 0 && (pixel[-1] & pixel[wide ? -2 : -1]) != UINT8_MAX;
        }
    }
    return ADIAG_OK;
}

static adiag_status read_pixels(png_job *job, table *picture)
{
    if (png_get_interlace_type(job->png, job->info) == PNG_INTERLACE_NONE)
        return read_pass(job, (png_pass){0, 0, 1, 1}, picture);
    for (int k = 0; k < PNG_INTERLACE_ADAM7_PASSES; k++) {
        const png_pass pass = {(size_t)PNG_PASS_START_ROW(k), (size_t)PNG_PASS_START_COL(k),
                               (size_t)PNG_PASS_ROW_OFFSET(k), (size_t)PNG_PASS_COL_OFFSET(k)};
        TRY(read_pass(job, pass, picture));
    }
    return ADIAG_OK;
}

static adiag_status read_image(png_job *job, const table_options *options, table *picture)
{
    if (setjmp(png_jmpbuf(job->png)))
        return job->status;
    png_set_read_fn(job->png, job, on_read);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(job->png, job->info);
    *picture = (table){.type = ADIAG_TYPE_UINT8,
                       .rows = png_get_image_height(job->png, job->info),
                       .columns = png_get_image_width(job->png, job->info)};
    TRY(table_check_size(job->input, picture->rows, picture->columns, options, job->error));
    if (picture->columns > MAX_READ_WIDTH)
        return FAIL(job->error, ADIAG_ERROR_LIMIT, "%s: a PNG file may be at most %d pixels wide",
                    stream_name(job->input), MAX_READ_WIDTH);
    png_set_expand(job->png); /* a palette to its colours, and 1, 2 or 4 bits to 0 to 255 */
    png_read_update_info(job->png, job->info);
    job->row = malloc(png_get_rowbytes(job->png, job->info));
    if (!job->row)
        return OUT_OF_MEMORY(job->error);
    TRY(read_pixels(job, picture));
    png_read_end(job->png, NULL);
    return ADIAG_OK;
}

adiag_status png_file_read(stream *input, const table_options *options, table *picture,
                           adiag_error *error)
{
    png_job job = {.input = input, .error = error};
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    job.info = png_create_info_struct(job.png);
    const adiag_status status =
        job.info ? read_image(&job, options, picture) : OUT_OF_MEMORY(error);
    if (status == ADIAG_OK && job.translucent) {
        adiag_error warning;
        explain(&warning,
                "%s: the picture has transparent pixels, but alpha is ignored; flatten it onto a "
                "background first",
                stream_name(input));
        options->warn(options->user, warning.message);
    }
    free(job.row);
    png_destroy_read_struct(&job.png, &job.info, NULL);
    return status;
}

static adiag_status write_image(png_job *job, FILE *out, const raster *image)
{
    if (setjmp(png_jmpbuf(job->png)))
        return job->status;
    png_set_write_fn(job->png, out, on_write, NULL);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(job->png, job->info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 image->colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (image->colour) /* plots repeat a few colours, which deflate finds best unfiltered */
        png_set_filter(job->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_write_info(job->png, job->info);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(job->png, image->bytes + y * image->width * (image->colour ? 3 : 1));
    png_write_end(job->png, NULL);
    return ADIAG_OK;
}

adiag_status png_file_write(FILE *out, const raster *image, adiag_error *error)
{
    png_job job = {.error = error};
    job.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    job.info = png_create_info_struct(job.png);
    const adiag_status status = job.info ? write_image(&job, out, image) : OUT_OF_MEMORY(error);
    png_destroy_write_struct(&job.png, &job.info);
    return status;
}
