/* FASTQ, with sequences and qualities on any number of lines. A quality line may start with '@'
 * or '+', so it is the count of letters that tells where a record ends. */
#include "io/sequences/parser.h"

/* The next line that is not blank, from its first character, or NULL. */
static const char *next_line(parser *self, const char *missing)
{
    scanner *in = &self->in;
    skip_space(in);
    const char *line = scanner_line(in, &(size_t){0});
    if (!line)
        scanner_refuse(in, in->line - 1, "the file is truncated: it ends before the %s of %.100s",
                       missing, record_name(self));
    return line;
}

/* Takes the '+' line too, which is bare or starts with the name again. */
static void read_letters(parser *self)
{
    scanner *in = &self->in;
    const letter_rules rules = {.in_read = true, .keeps_case = self->options.mask_lowercase};
    const char *line;
    while ((line = next_line(self, "'+' line")) && *line != '+') {
        if (*line == '@')
            scanner_refuse(in, in->line - 1, "a new record starts before the '+' line of %.100s",
                           record_name(self));
        line += record_add_letters(self, line, rules);
        if (*skip_blanks(line) != '\n')
            parser_refuse_letter(self, in->line - 1, *line);
    }
    if (!line || *(line = skip_blanks(line + 1)) == '\n')
        return;
    const char *name = record_name(self);
    const size_t size = strlen(name);
    const uint64_t number = in->line - 1;
    if ((strncmp(line, name, size) != 0 || (line[size] != '\n' && !blank_size(line + size))) &&
        next_line(self, "qualities"))
        scanner_refuse(in, number, "the '+' line does not repeat the title of %.100s", name);
}

static void read_qualities(parser *self)
{
    scanner *in = &self->in;
    byte_buffer *qualities = &self->block->storage.qualities;
    const size_t wanted = self->record.seen;
    for (size_t seen = 0, count; seen < wanted; seen += count) {
        const uint64_t previous = in->line - 1;
        const char *line = next_line(self, "last qualities");
        if (!line)
            return;
        count = copy_visible(field_room(qualities, (size_t)(in->next - line)), line);
        qualities->size += count;
        const bool too_many = seen + count > wanted;
        if (!too_many && *skip_blanks(line + count) == '\n')
            continue;
        if (*line == '@' && (seen || in->line - 1 > previous + 1))
            scanner_refuse(in, previous, "%.100s has %zu letters but only %zu qualities",
                           record_name(self), wanted, seen);
        else if (too_many)
            scanner_refuse(in, in->line - 1, "%.100s has more qualities than its %zu letters",
                           record_name(self), wanted);
        else
            scanner_refuse(in, in->line - 1, "%s is not a quality character, in %.100s",
                           name_byte(line[count]).text, record_name(self));
    }
}

/* Takes the three lines below a header as programs write them, if they lie in the window. */
static bool take_plain_lines(parser *self)
{
    scanner *in = &self->in;
    struct block_storage *kept = &self->block->storage;
    const size_t held = (size_t)(in->end - in->next);
    const size_t count =
        copy_common_letters(field_room(&kept->letters, held), in->next, self->record.alphabet);
    const char *qualities = in->next + count + strlen("\n+\n");
    if (self->options.mask_lowercase || memcmp(in->next + count, "\n+\n", 3) != 0 ||
        copy_visible(field_room(&kept->qualities, held), qualities) != count ||
        qualities[count] != '\n')
        return false;
    record_commit_letters(self, count);
    kept->qualities.size += count;
    in->next += qualities + count + 1 - in->next;
    in->line += 3;
    return true;
}

void read_fastq(parser *self)
{
    scanner *in = &self->in;
    if (*in->next != '@')
        scanner_refuse(in, in->line, "a FASTQ record must start with '@', not %s",
                       name_byte(*in->next).text);
    parser_header(self);
    if (!take_plain_lines(self)) {
        read_letters(self);
        read_qualities(self);
    }
    record_end(self, true);
    skip_space(in);
}
