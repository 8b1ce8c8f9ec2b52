#include "io/sequences/region.h"

#include "base/numbers.h"
#include "base/status.h"

#include <ctype.h>
#include <htslib/hts.h>
#include <htslib/hts_endian.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Takes 1,000,000 and 1.5M too. A number that is absent leaves the value alone. htslib would let a
 * large one overflow, and drop a fraction: it reads the 1.000 of some languages as 1. */
static const char *parse_position(const char *at, long long *value)
{
    enum { MOST_DIGITS = 18 };
    static const char units[] = "KMG";
    const size_t whole = strspn(at, "0123456789,");
    const size_t decimals = at[whole] == '.' ? strspn(at + whole + 1, "0123456789") : 0;
    const int next = toupper((unsigned char)at[whole + (at[whole] == '.') + decimals]);
    const char *unit = next ? strchr(units, next) : NULL;
    const size_t zeros = unit ? 3 * (size_t)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*at) || whole + zeros > MOST_DIGITS || decimals > zeros ||
        next == 'E')
        return at;
    char *end;
    *value = hts_parse_decimal(at, &end, HTS_PARSE_THOUSANDS_SEP);
    return end;
}

/* Returns the flaw, if there is one. */
static const char *parse_range(sequence_region *self, const char *range)
{
    long long first = 1, last = -1;
    const char *rest = parse_position(range, &first);
    if (*rest == '-')
        rest = parse_position(rest + 1, &last);
    if (*rest)
        return "a range is written NAME:FROM-TO, in whole numbers";
    if (first < 1)
        return "positions count from 1";
    if (last >= 0 && last < first)
        return "the range ends before it starts";
    self->from = (size_t)first - 1;
    self->to = last < 0 ? SIZE_MAX : (size_t)last;
    return NULL;
}

void region_parse(sequence_region *self, const char *text)
{
    *self = (sequence_region){.text = text, .whole = {text, strlen(text)}};
    const char *brace = *text == '{' ? strrchr(text, '}') : NULL;
    const char *colon = strrchr(text, ':');
    if (brace && !brace[1]) {
        self->whole = (adiag_sequence){text + 1, (size_t)(brace - text) - 1};
    } else if (colon && !(self->flaw = parse_range(self, colon + 1))) {
        const size_t braced = brace && brace + 1 == colon;
        self->part = (adiag_sequence){text + braced, (size_t)(colon - text) - 2 * braced};
    }
}

static bool is_named(adiag_sequence wanted, const char *name)
{
    return wanted.letters && strncmp(wanted.letters, name, wanted.length) == 0 &&
           name[wanted.length] == '\0';
}

region_match region_matches(const sequence_region *self, const char *name)
{
    if (is_named(self->whole, name))
        return REGION_WHOLE;
    return is_named(self->part, name) ? REGION_PART : REGION_OTHER;
}

adiag_status region_refuse_missing(const sequence_region *self, const char *input,
                                   adiag_error *error)
{
    const adiag_sequence name = self->part.letters ? self->part : self->whole;
    return FAIL(error, ADIAG_ERROR_INPUT, "%s: no sequence is named '%.*s'%s%s", input,
                (int)MIN(name.length, 200), name.letters, self->flaw ? ", and " : "",
                self->flaw ? self->flaw : "");
}

adiag_status region_refuse_ambiguous(const sequence_region *self, const char *input,
                                     adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INPUT,
                "%s: the region %.200s is both a sequence's name and a part of another; write "
                "{NAME} or {NAME}:FROM-TO",
                input, self->text);
}

/* The indices are read here because htslib's faidx keeps its offsets to itself, trusts a stale
 * index, and takes some file names for addresses. */
static FILE *open_index(const char *path, const char *extension)
{
    char name[PATH_MAX];
    const int length = snprintf(name, sizeof name, "%s.%s", path, extension);
    return length < (int)sizeof name ? fopen(name, "re") : NULL;
}

bool region_has_index(const char *path)
{
    FILE *index = strcmp(path, "-") == 0 ? NULL : open_index(path, "fai");
    if (index)
        fclose(index);
    return index != NULL;
}

/* Where the letters of the one record that matches start in the text; 0 if there is not one. */
static uint64_t indexed_offset(const sequence_region *self, const char *path)
{
    FILE *index = open_index(path, "fai");
    if (!index)
        return 0;
    char *line = NULL;
    size_t capacity = 0, matches = 0;
    uint64_t offset = 0;
    while (getline(&line, &capacity, index) > 0) {
        char *rest = line;
        const char *name = strsep(&rest, "\t");
        (void)strsep(&rest, "\t");
        if (rest && region_matches(self, name) != REGION_OTHER) {
            matches++;
            offset = strtoull(rest, NULL, 10);
        }
    }
    const bool complete = feof(index);
    free(line);
    fclose(index);
    return complete && matches == 1 ? offset : 0;
}

/* The last BGZF block that starts at or before an offset in the text. */
static bool find_block(const char *path, uint64_t offset, uint64_t *stored, uint64_t *start)
{
    FILE *index = open_index(path, "gzi");
    if (!index)
        return false;
    uint8_t entry[16];
    *stored = *start = 0;
    const bool has_count = fread(entry, 8, 1, index) == 1;
    while (fread(entry, sizeof entry, 1, index) == 1 && le_to_u64(entry + 8) <= offset) {
        *stored = le_to_u64(entry);
        *start = le_to_u64(entry + 8);
    }
    fclose(index);
    return has_count;
}

static bool seek_text(stream *input, const char *path, bool compressed, uint64_t offset)
{
    adiag_error ignored;
    uint64_t stored = offset, start = offset;
    if (compressed && !find_block(path, offset, &stored, &start))
        return false;
    if (stored > INT64_MAX / 2 || stream_restart(input, stored, &ignored) != ADIAG_OK)
        return false;
    char skipped[STREAM_PEEK];
    for (size_t count = 1; start < offset && count; start += count)
        if (stream_read(input, skipped, MIN(offset - start, sizeof skipped), &count, &ignored) !=
            ADIAG_OK)
            return false;
    return start == offset;
}

bool region_seek(const sequence_region *self, const char *path, stream *input)
{
    const bool compressed = stream_is_compressed(input);
    const uint64_t letters = indexed_offset(self, path);
    char before[STREAM_PEEK];
    const size_t size = MIN(letters, sizeof before);
    size_t count;
    adiag_error ignored;
    if (size == 0 || !seek_text(input, path, compressed, letters - size) ||
        stream_read(input, before, size, &count, &ignored) != ADIAG_OK || count < size)
        return false;
    /* The header is the line that ends just before the letters. */
    const char *newline = memrchr(before, '\n', size - 1);
    if (!newline && size < letters)
        return false;
    const size_t header = newline ? (size_t)(before + size - newline) - 1 : size;
    return seek_text(input, path, compressed, letters - header);
}
