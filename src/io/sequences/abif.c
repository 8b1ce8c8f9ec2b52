/* Reads the called bases and their qualities from Sanger traces in Applied Biosystems' ABIF format.
 * A trace is a directory of items, each with a name and a number, and its header is one entry that
 * points to the directory. Numbers are big-endian. Several traces may be joined, as by cat. */
#include "base/numbers.h"
#include "io/sequences/parser.h"

enum { AT_ROOT = 6, ENTRY = 28, HIGHEST_QUALITY = '~' - '!' };
/* In an entry. Data of up to four bytes lies in place of its offset. */
enum { AT_NUMBER = 4, AT_COUNT = 12, AT_SIZE = 16, AT_OFFSET = 20, INLINE_SIZE = 4 };

/* A stretch of the trace, which starts the window. */
typedef struct abif_item {
    size_t offset, size;
} abif_item;

static size_t number_at(const scanner *in, size_t offset)
{
    const uint8_t *bytes = (const uint8_t *)in->next + offset;
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

/* Reads as far as the item's end, and moves `reach`, the end of what is in use, to cover it. */
static bool load(scanner *in, abif_item item, size_t *reach)
{
    *reach = MAX(*reach, item.offset + item.size);
    if (scanner_need(in, *reach) < *reach)
        scanner_refuse(in, 0, "the ABIF trace is truncated");
    return in->status == ADIAG_OK;
}

static abif_item find_item(const scanner *in, abif_item directory, const char *name, size_t number)
{
    for (size_t entry = directory.offset; entry < directory.offset + directory.size;
         entry += ENTRY) {
        if (memcmp(in->next + entry, name, AT_NUMBER) != 0 ||
            number_at(in, entry + AT_NUMBER) != number)
            continue;
        const size_t size = number_at(in, entry + AT_SIZE);
        return (abif_item){
            size <= INLINE_SIZE ? entry + AT_OFFSET : number_at(in, entry + AT_OFFSET), size};
    }
    return (abif_item){0};
}

/* The sample's name follows a byte that holds its length. Without one, the file's name serves. */
static void begin_trace(parser *self, abif_item sample)
{
    char name[UINT8_MAX];
    const char *stored = self->in.next + sample.offset;
    size_t length = sample.size ? MIN((uint8_t)*stored, sample.size - 1) : 0;
    while (length && (uint8_t)stored[length] <= ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)((uint8_t)stored[i + 1] <= ' ' ? '_' : stored[i + 1]);
    record_begin(self, length ? name : self->bare_name, length ? length : strlen(self->bare_name));
}

static void add_bases(parser *self, abif_item bases, abif_item qualities)
{
    const char *trace = self->in.next;
    char *letters = field_room(&self->block->storage.letters, bases.size);
    for (size_t i = 0; i < bases.size; i++) {
        const char base = trace[bases.offset + i];
        letters[i] = (char)(base == '-' ? 'N' : normal_letter(base, ADIAG_ALPHABET_DNA, true));
        if (!letters[i])
            scanner_refuse(&self->in, self->records,
                           "%s at position %zu of %.100s is not a base; is the trace damaged?",
                           name_byte(base).text, i + 1, record_name(self));
    }
    for (size_t i = 0; i < qualities.size; i++) {
        const char mark = (char)('!' + MIN((uint8_t)trace[qualities.offset + i], HIGHEST_QUALITY));
        byte_buffer_append(&self->block->storage.qualities, &mark, 1);
    }
    record_commit_letters(self, bases.size);
    record_end(self, qualities.size > 0);
}

void read_abif(parser *self)
{
    scanner *in = &self->in;
    size_t reach = 0;
    if (!load(in, (abif_item){.offset = AT_ROOT, .size = ENTRY}, &reach))
        return;
    const abif_item directory = {.offset = number_at(in, AT_ROOT + AT_OFFSET),
                                 .size = number_at(in, AT_ROOT + AT_COUNT) * ENTRY};
    if (!load(in, directory, &reach))
        return;

    /* Number 2 is the basecaller's, and number 1 a copy that may have been edited. */
    const size_t number = find_item(in, directory, "PBAS", 2).size ? 2 : 1;
    const abif_item bases = find_item(in, directory, "PBAS", number);
    const abif_item qualities = find_item(in, directory, "PCON", number);
    const abif_item sample = find_item(in, directory, "SMPL", 1);
    if (bases.size == 0)
        scanner_refuse(in, 0, "the ABIF trace has no letters: its bases were never called");
    if (qualities.size && qualities.size != bases.size)
        scanner_refuse(in, 0, "the ABIF trace is corrupt: it has not one quality for each base");
    if (!load(in, bases, &reach) || !load(in, qualities, &reach) || !load(in, sample, &reach))
        return;
    begin_trace(self, sample);
    add_bases(self, bases, qualities);
    in->next += reach;
    while (scanner_need(in, sizeof ABIF_MAGIC) &&
           memcmp(in->next, ABIF_MAGIC, sizeof ABIF_MAGIC) != 0)
        in->next++; /* to the next trace */
}
