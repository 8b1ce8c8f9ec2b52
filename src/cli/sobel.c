/* antidiag sobel: reads a picture or a table, and writes its edges. */
#include "base/digits.h"
#include "base/numbers.h"
#include "cli/command_line.h"
#include "io/arrays/picture.h"
#include "io/arrays/table.h"

#include <stdlib.h>

typedef struct sobel_options {
    invocation work;
    table_options table;
    const char *paths[2], *format;
    size_t width;
    double threshold; /* NaN: none */
} sobel_options;

static void take_width(const char *option, const char *text, void *field)
{
    *(size_t *)field = parse_count(option, text, 1, ADIAG_MAX_PIXELS);
}

static void take_threshold(const char *option, const char *text, void *field)
{
    double *threshold = field;
    OR_QUIT(read_number(option, text, threshold, &error));
    if (*threshold < 0 || *threshold > UINT8_MAX)
        usage_error("%s needs a number from 0 to 255, not '%s'", option, text);
}

static const char help[] =
    "Find the edges in a picture with the Sobel operator. INPUT and OUTPUT may each be a text "
    "table, .npy, PGM or PNG.\v"
    "Examples:\n"
    "  antidiag matrix --literal GATTACA GCATGCT -o picture.png\n"
    "  antidiag sobel picture.png edges.png\n"
    "  antidiag sobel --threshold 100 picture.png edges.pgm\n"
    "  seq 20 | antidiag sobel --width 5 - -";

typedef enum picture_format { AS_TEXT, AS_TSV, AS_CSV, AS_NPY, AS_PGM, AS_PNG } picture_format;
static const char *const format_names[] = {"text", "tsv", "csv", "npy", "pgm", "png"};

static void apply_width(table *picture, size_t width, const char *name)
{
    const size_t count = picture->rows * picture->columns;
    const bool flat = picture->rows == 1 || picture->columns == 1;
    if (width == 0 && flat && count >= 9)
        warning("%s: one row or column is all border; --width N shapes a flat list", name);
    if (width == 0)
        return;
    if (count % width != 0)
        quit(ADIAG_ERROR_INPUT, "%s: %zu values do not divide into rows of --width %zu", name,
             count, width);
    if (!flat && width != picture->columns)
        quit(ADIAG_ERROR_INPUT,
             "%s: --width %zu would shear these %zu rows of %zu; it shapes only a list in "
             "one row or one column",
             name, width, picture->rows, picture->columns);
    picture->rows = count / width;
    picture->columns = width;
}

static void warn_of_gaps(const table *picture, const char *name)
{
    const double *doubles =
        picture->type == ADIAG_TYPE_FLOAT64 ? (void *)picture->values.bytes : NULL;
    const float *floats =
        picture->type == ADIAG_TYPE_FLOAT32 ? (void *)picture->values.bytes : NULL;
    for (size_t k = 0; (doubles || floats) && k < picture->rows * picture->columns; k++) {
        if (!isfinite(doubles ? doubles[k] : floats[k])) {
            warning("%s: row %zu, column %zu: a NaN, missing or infinite value gives its "
                    "neighbours 255",
                    name, k / picture->columns + 1, k % picture->columns + 1);
            return;
        }
    }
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

static void write_picture(FILE *out, const raster *grey, picture_format format)
{
    if (format == AS_PGM)
        fprintf(out, "P5\n%zu %zu\n255\n", grey->width, grey->height);
    if (format == AS_NPY)
        npy_write_header(out, "u1", grey->height, grey->width);
    if (format == AS_PNG)
        png_file_write(out, grey);
    else if (format >= AS_NPY)
        fwrite(grey->bytes, grey->width, grey->height, out);
    else
        write_text(out, grey, " \t,"[format]);
}

static void find_edges(sobel_options *given, picture_format format)
{
    invocation *work = &given->work;
    work->format = format_names[format];
    invocation_start(work, given->paths, 1);
    if (format >= AS_NPY)
        expect_binary_output(work, "a binary picture");
    given->table.threads = work->threads;
    table picture = {0};
    OR_QUIT(table_read(given->paths[0], &given->table, &picture, &error));
    apply_width(&picture, given->width, input_name(given->paths[0]).text);
    warn_of_gaps(&picture, input_name(given->paths[0]).text);

    const size_t count = picture.rows * picture.columns;
    uint8_t *edges = must_have(allocate(count, 1, NULL));
    const adiag_array array = table_array(&picture);
    OR_QUIT(adiag_sobel(work->context, &array, edges, &error));
    const double threshold = given->threshold;
    for (size_t k = 0; !isnan(threshold) && k < count; k++)
        edges[k] = edges[k] >= threshold ? UINT8_MAX : 0;
    write_picture(work->out.file, &(raster){edges, picture.columns, picture.rows, false}, format);
    free(edges);
    table_free(&picture);
}

void run_sobel(int argc, char **argv)
{
    sobel_options given = {
        .table = {.max_values = ADIAG_MAX_PIXELS, .takes_pictures = true, .warn = warning_callback},
        .threshold = NAN};
    syntax words = {"INPUT OUTPUT", .help = help, .arguments = given.paths, .most_arguments = 2};
    add_option(&words, "--width", "N", take_width, &given.width,
               "Shape a flat list of numbers into rows of N");
    add_option(&words, "--threshold", "T", take_threshold, &given.threshold,
               "White for edges of T or more (0 to 255), else black");
    add_option(&words, "--format", "NAME", take_text, &given.format,
               "text, tsv, csv, npy, pgm or png (default: by OUTPUT's extension)");
    add_letter(&words, 'f');
    add_option(&words, "--decimal", "MARK", take_decimal_mark, &given.table.decimal, DECIMAL_HELP);
    parse_command(&words, &given.work, argc, argv);
    if (given.paths[1] && given.work.output)
        usage_error("OUTPUT and --output both name the output; give one");
    if (given.paths[1])
        given.work.output = given.paths[1];
    if (!given.paths[0] || !given.work.output)
        usage_error("sobel needs INPUT and OUTPUT; see 'antidiag sobel --help'");
    find_edges(&given, (picture_format)choose_format(given.format, given.work.output, format_names,
                                                     COUNT_OF(format_names)));
    invocation_finish(&given.work);
}
