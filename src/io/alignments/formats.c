/* Finds an output format by its place in the list, or by the name of a file. */
#include "base/numbers.h"
#include "io/alignments/report.h"

#include <strings.h>

const report_format *report_format_at(size_t index)
{
#define LIST_FORMAT(name) &name##_report,
    static const report_format *const formats[] = {REPORT_FORMATS(LIST_FORMAT)};
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

static bool has_extension(const char *path, size_t length, const char *extension)
{
    const size_t size = extension ? strlen(extension) : length;
    return length > size && path[length - size - 1] == '.' &&
           strncasecmp(path + length - size, extension, size) == 0;
}

bool is_gzip_path(const char *path)
{
    return path &&
           (has_extension(path, strlen(path), "gz") || has_extension(path, strlen(path), "bgz"));
}

const report_format *report_format_of_path(const char *path)
{
    const report_format *format;
    for (size_t i = 0; path && (format = report_format_at(i)); i++) {
        const size_t length =
            is_gzip_path(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path);
        for (size_t k = 0; k <= COUNT_OF(format->extensions); k++)
            if (has_extension(path, length, k ? format->extensions[k - 1] : format->name))
                return format;
    }
    return NULL;
}
