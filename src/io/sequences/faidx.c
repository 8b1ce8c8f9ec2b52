/* Finds a region's record through the index of `samtools faidx`. htslib's own reader is not used:
 * it keeps its offsets to itself, trusts a stale index, and takes some file names for addresses. */
#include "base/numbers.h"
#include "io/sequences/parser.h"

#include <htslib/hts_endian.h>
#include <limits.h>
#include <stdlib.h>

static FILE *open_index(const char *path, const char *extension)
{
    char name[PATH_MAX];
    const int length = snprintf(name, sizeof name, "%s.%s", path, extension);
    return length < (int)sizeof name ? fopen(name, "re") : NULL;
}

static bool is_older(FILE *index, struct timespec indexed)
{
    struct stat made;
    return fstat(fileno(index), &made) != 0 || made.st_mtim.tv_sec < indexed.tv_sec ||
           (made.st_mtim.tv_sec == indexed.tv_sec && made.st_mtim.tv_nsec < indexed.tv_nsec);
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

static bool seek_text(scanner *in, const char *path, uint64_t offset)
{
    uint64_t stored = offset, start = offset;
    if ((in->file.is_compressed && !find_block(path, offset, &stored, &start)) ||
        stored > INT64_MAX / 2 || offset - start > BGZF_MAX_BLOCK_SIZE)
        return false;
    scanner_restart(in, stored);
    if (scanner_need(in, offset - start + 1) <= offset - start)
        return false;
    in->next += offset - start;
    return true;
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
static bool find_header(scanner *in, const char *path, const index_entry *entry, uint64_t *from)
{
    const uint64_t size = entry->start - *from;
    if (size > HEAD_SIZE || !seek_text(in, path, *from) || scanner_need(in, size) < size)
        return false;
    const char *between = in->next, *header = between + strspn(between, " \t\r\n");
    if (*header != '>' || strchr(header, '\n') != between + size - 1)
        return false;
    const char *name = header + 1 + strspn(header + 1, " \t");
    *from += (uint64_t)(header - between);
    const size_t length = strcspn(name, " \t\r\n");
    return length == strlen(entry->name) && memcmp(name, entry->name, length) == 0;
}

/* A record of the same name may have come in above since the index was made. The headers above are
 * therefore checked, up to a number that keeps the index quicker than reading the file. */
bool faidx_seek(const sequence_region *region, const char *path, scanner *in)
{
    enum { MOST_CHECKED = 64 };
    FILE *index = open_index(path, "fai");
    if (!index)
        return false;
    char *line = NULL;
    size_t capacity = 0, matches = 0;
    uint64_t header = 0;
    bool agrees = !is_older(index, in->file.opened.st_mtim);
    for (size_t number = 0; agrees && getline(&line, &capacity, index) > 0; number++) {
        const index_entry entry = parse_entry(line);
        const bool is_match = region_matches(region, entry.name) != REGION_OTHER;
        if (matches == 0 && (is_match || number < MOST_CHECKED))
            agrees = find_header(in, path, &entry, &header);
        matches += is_match;
        header = matches ? header : entry.end;
    }
    const bool complete = feof(index);
    free(line);
    fclose(index);
    return agrees && complete && matches == 1 && seek_text(in, path, header);
}
