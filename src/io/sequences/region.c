#include "io/sequences/region.h"

#include "base/numbers.h"
#include "base/status.h"

#include <ctype.h>
#include <htslib/hts.h>
#include <htslib/hts_endian.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    if (!index)
        return false;
    struct stat indexed, made;
    const bool known = stat(path, &indexed) == 0 && fstat(fileno(index), &made) == 0;
    fclose(index);
    if (!known || made.st_mtim.tv_sec != indexed.st_mtim.tv_sec)
        return known && made.st_mtim.tv_sec > indexed.st_mtim.tv_sec;
    return made.st_mtim.tv_nsec >= indexed.st_mtim.tv_nsec;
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

static bool seek_text(stream *input, const char *path, uint64_t offset)
{
    adiag_error ignored;
    uint64_t stored = offset, start = offset;
    if (stream_is_compressed(input) && !find_block(path, offset, &stored, &start))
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

/* A line of the index. */
typedef struct index_entry {
    const char *name;
    uint64_t start, end; /* of its letters in the text */
} index_entry;

static index_entry parse_entry(char *line)
{
    enum { LENGTH, OFFSET, LINE_LETTERS, LINE_BYTES, NUMBERS };
    index_entry entry = {.name = strsep(&line, "\t")};
    uint64_t numbers[NUMBERS] = {0};
    for (size_t i = 0; i < NUMBERS && line; i++)
        numbers[i] = strtoull(line, &line, 10);
    const uint64_t width = MAX(numbers[LINE_LETTERS], 1);
    entry.start = numbers[OFFSET];
    entry.end =
        entry.start + numbers[LENGTH] / width * numbers[LINE_BYTES] + numbers[LENGTH] % width;
    return entry;
}

/* Whether the entry's header, and no other, lies between `from` and its letters. If so, `from`
 * moves to it. */
static bool find_header(stream *input, const char *path, const index_entry *entry, uint64_t *from)
{
    char between[STREAM_PEEK + 1];
    const uint64_t size = entry->start - *from;
    size_t count;
    adiag_error ignored;
    if (size > STREAM_PEEK || !seek_text(input, path, *from) ||
        stream_read(input, between, size, &count, &ignored) != ADIAG_OK || count < size)
        return false;
    between[size] = '\0';
    const char *header = between + strspn(between, " \t\r\n");
    if (*header != '>' || strchr(header, '\n') != between + size - 1)
        return false;
    const char *name = header + 1 + strspn(header + 1, " \t");
    *from += (uint64_t)(header - between);
    return is_named((adiag_sequence){name, strcspn(name, " \t\r\n")}, entry->name);
}

/* A record of the same name may have come in above since the index was made. The headers above are
 * therefore checked, up to a number that keeps the index quicker than reading the file. */
bool region_seek(const sequence_region *self, const char *path, stream *input)
{
    enum { MOST_CHECKED = 64 };
    FILE *index = open_index(path, "fai");
    if (!index)
        return false;
    char *line = NULL;
    size_t capacity = 0, matches = 0;
    uint64_t header = 0;
    bool agrees = true;
    for (size_t number = 0; agrees && getline(&line, &capacity, index) > 0; number++) {
        const index_entry entry = parse_entry(line);
        const bool is_match = region_matches(self, entry.name) != REGION_OTHER;
        if (matches == 0 && (is_match || number < MOST_CHECKED))
            agrees = find_header(input, path, &entry, &header);
        matches += is_match;
        header = matches ? header : entry.end;
    }
    const bool complete = feof(index);
    free(line);
    fclose(index);
    return agrees && complete && matches == 1 && seek_text(input, path, header);
}
