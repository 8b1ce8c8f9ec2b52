/* Reads the called bases and their qualities from Sanger traces in Applied Biosystems' ABIF format.
 * A trace is a directory of items, each with a name and a number, and its header is one entry that
 * points to the directory. Numbers are big-endian. Several traces may be joined, as by cat. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"

#define MAGIC "ABIF" /* its terminator is the high byte of the version */

enum { AT_ROOT = 6, ENTRY = 28, HIGHEST_QUALITY = '~' - '!' };
/* In an entry. Data of up to four bytes lies in place of its offset. */
enum { AT_NUMBER = 4, AT_COUNT = 12, AT_SIZE = 16, AT_OFFSET = 20, INLINE_SIZE = 4 };

/* A stretch of the trace, which starts the parser's scratch buffer. */
typedef struct abif_item {
    size_t offset, size;
} abif_item;

bool is_abif(const char *bytes)
{
    return strcmp(bytes, MAGIC) == 0;
}

static size_t number_at(const parser *self, size_t offset)
{
    const uint8_t *bytes = (const uint8_t *)self->scratch.bytes + offset;
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

static adiag_status refuse_trace(const parser *self, const char *cause, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: the ABIF trace %s", self->text.name, cause);
}

/* Reads as far as the item's end, and moves `reach`, the end of what is in use, to cover it. */
static adiag_status load(parser *self, abif_item item, size_t *reach, adiag_error *error)
{
    *reach = MAX(*reach, item.offset + item.size);
    TRY(parser_fill_scratch(self, *reach, error));
    return self->scratch.size < *reach ? refuse_trace(self, "is truncated", error) : ADIAG_OK;
}

static abif_item find_item(const parser *self, abif_item directory, const char *name, size_t number)
{
    for (size_t entry = directory.offset; entry < directory.offset + directory.size;
         entry += ENTRY) {
        if (memcmp(self->scratch.bytes + entry, name, AT_NUMBER) != 0 ||
            number_at(self, entry + AT_NUMBER) != number)
            continue;
        const size_t size = number_at(self, entry + AT_SIZE);
        return (abif_item){
            size <= INLINE_SIZE ? entry + AT_OFFSET : number_at(self, entry + AT_OFFSET), size};
    }
    return (abif_item){0};
}

/* The sample's name follows a byte that holds its length. Without one, the file's name serves. */
static adiag_status begin_trace(parser *self, abif_item sample, adiag_error *error)
{
    char name[UINT8_MAX];
    const char *stored = self->scratch.bytes + sample.offset;
    size_t length = sample.size ? MIN((uint8_t)*stored, sample.size - 1) : 0;
    while (length && (uint8_t)stored[length] <= ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)((uint8_t)stored[i + 1] <= ' ' ? '_' : stored[i + 1]);
    return length ? record_begin(self, name, length, error)
                  : record_begin(self, self->bare_name, strlen(self->bare_name), error);
}

static adiag_status add_bases(parser *self, abif_item bases, abif_item qualities,
                              adiag_error *error)
{
    char *letters = byte_buffer_room(&self->scratch, 2 * bases.size);
    if (!letters)
        return OUT_OF_MEMORY(error);
    char *marks = qualities.size ? letters + bases.size : NULL;
    const char *trace = self->scratch.bytes;
    for (size_t i = 0; i < bases.size; i++) {
        const char base = trace[bases.offset + i];
        letters[i] = (char)(base == '-' ? 'N' : normal_letter(base, ADIAG_ALPHABET_DNA, true));
        if (!letters[i])
            return parser_refuse(
                self, 0, error, "%s at position %zu of %.100s is not a base; is the trace damaged?",
                name_byte(base).text, i + 1, record_name(self));
        if (marks)
            marks[i] = (char)('!' + MIN((uint8_t)trace[qualities.offset + i], HIGHEST_QUALITY));
    }
    return record_fill(self, letters, marks, bases.size, error);
}

/* Drops the first `used` bytes, and all up to the next trace or the end. */
static adiag_status skip_to_next_trace(parser *self, size_t used, adiag_error *error)
{
    byte_buffer *held = &self->scratch;
    for (;;) {
        const char *next = memmem(held->bytes + used, held->size - used, MAGIC, sizeof MAGIC);
        used = next ? (size_t)(next - held->bytes)
                    : MAX(used, held->size - MIN(held->size, strlen(MAGIC)));
        const size_t kept = held->size -= used;
        memmove(held->bytes, held->bytes + used, kept);
        if (next)
            return ADIAG_OK;
        TRY(parser_fill_scratch(self, kept + STREAM_PEEK, error));
        self->ended = held->size == kept;
        if (self->ended)
            return ADIAG_OK;
        used = 0;
    }
}

adiag_status read_abif(parser *self, adiag_error *error)
{
    size_t reach = 0;
    TRY(load(self, (abif_item){.offset = AT_ROOT, .size = ENTRY}, &reach, error));
    const abif_item directory = {.offset = number_at(self, AT_ROOT + AT_OFFSET),
                                 .size = number_at(self, AT_ROOT + AT_COUNT) * ENTRY};
    TRY(load(self, directory, &reach, error));

    /* Number 2 is the basecaller's, and number 1 a copy that may have been edited. */
    const size_t number = find_item(self, directory, "PBAS", 2).size ? 2 : 1;
    const abif_item bases = find_item(self, directory, "PBAS", number);
    const abif_item qualities = find_item(self, directory, "PCON", number);
    const abif_item sample = find_item(self, directory, "SMPL", 1);
    if (bases.size == 0)
        return refuse_trace(self, "has no letters: its bases were never called", error);
    if (qualities.size && qualities.size != bases.size)
        return refuse_trace(self, "is corrupt: it has not one quality for each base", error);
    TRY(load(self, bases, &reach, error));
    TRY(load(self, qualities, &reach, error));
    TRY(load(self, sample, &reach, error));
    TRY(begin_trace(self, sample, error));
    TRY(add_bases(self, bases, qualities, error));
    return skip_to_next_trace(self, reach, error);
}
