/* The fast path for FASTA and FASTQ as programs write them. It never fails and never refills the
 * window: on anything else, the zeros after the window included, it gives up the record, which
 * fasta.c or fastq.c then reads from its start. */
#include "base/words.h"
#include "io/sequences/letters.h"
#include "io/sequences/mistakes.h"
#include "io/sequences/parser.h"

/* Where one record is read from and written to, and how far it has got. */
typedef struct record_cursor {
    const char *in;
    char *name, *letter, *quality;
    uint64_t line;
} record_cursor;

static inline bool take_header(record_cursor *at, char marker)
{
    if (*at->in != marker)
        return false;
    const size_t length = copy_visible(at->name, at->in + 1);
    const char *description = at->in + 1 + length;
    const char *end = is_blank(*description) ? strchrnul(description, '\n') : description;
    if (length == 0 || *end != '\n' || end - at->in > HEADER_LIMIT ||
        (marker == '>' && end > description && says_circular(description, end)))
        return false;
    at->name[length] = '\0';
    at->name += length + 1;
    at->in = end + 1;
    at->line++;
    return true;
}

/* Takes lines of letters up to one that starts with the marker. */
static inline bool take_lines(record_cursor *at, adiag_alphabet alphabet, char marker)
{
    while (*at->in != marker) {
        const size_t run = copy_letters(at->letter, at->in, alphabet);
        if (at->in[run] != '\n')
            return false;
        at->letter += run;
        at->in += run + 1;
        at->line++;
    }
    return true;
}

static inline bool take_qualities(record_cursor *at, size_t length)
{
    const char *line = at->in + 2;
    if (at->in[1] != '\n' || copy_visible(at->quality, line) != length || line[length] != '\n')
        return false;
    at->quality += length;
    at->in = line + length + 1;
    at->line += 2;
    return true;
}

static inline bool take_record(record_cursor *at, adiag_alphabet alphabet, bool is_fastq)
{
    const char *letters = at->letter;
    if (!is_fastq)
        return take_header(at, '>') && !may_be_words(at->in) && take_lines(at, alphabet, '>') &&
               at->letter > letters;
    return take_header(at, '@') && take_lines(at, alphabet, '+') &&
           take_qualities(at, (size_t)(at->letter - letters));
}

void read_fast_path(parser *self, const fill_limits *limits)
{
    sequence_block *block = self->block;
    byte_buffer *names = &block->storage.names, *letters = &block->storage.letters;
    byte_buffer *qualities = &block->storage.qualities;
    const bool is_fastq = self->read_record == read_fastq;
    const size_t room = (size_t)(self->text.end - self->text.next) + TEXT_PADDING;
    record_cursor done = {self->text.next, byte_buffer_room(names, room),
                          byte_buffer_room(letters, room),
                          byte_buffer_room(qualities, is_fastq ? room : 0), self->text.line};
    if (!done.name || !done.letter || !done.quality)
        return;

    const adiag_alphabet alphabet = self->in_force;
    for (record_cursor at = done;
         !sequence_block_is_full(block, limits) && take_record(&at, alphabet, is_fastq);
         done = at, self->records++) {
        const record_entry entry = {.name_start = names->size,
                                    .length = (uint32_t)(at.letter - done.letter),
                                    .has_qualities = is_fastq};
        if (sequence_block_add(block, entry, NULL) != ADIAG_OK)
            break;
        names->size = (size_t)(at.name - names->bytes);
    }
    letters->size = (size_t)(done.letter - letters->bytes);
    qualities->size = (size_t)(done.quality - qualities->bytes);
    self->text.next += done.in - self->text.next;
    self->text.line = done.line;
}
