#include "io/sequences/sample.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"

/* A pipe cannot be read again, so the sampled text is held. Where headers take most of it, sampling
 * stops after ENOUGH_TEXT bytes, or after MOST_TEXT if there has been no letter yet. */
enum { ENOUGH_TEXT = 1 << 20, MOST_TEXT = 64 << 20 };

/* Parses the window alone, with a copy of the parser, so that nothing is used up. */
static adiag_status sample_window(const parser *original, bool is_whole, sequence_block *sample,
                                  adiag_error *error)
{
    const sequence_options silent = {0};
    parser copy = *original;
    copy.text.decoder = NULL;
    copy.options = &silent;
    copy.region = NULL;
    copy.keeper = NULL;
    parser_open_block(&copy, sample);
    adiag_status status = ADIAG_OK;
    while (status == ADIAG_OK && !copy.ended && sample->letters < ADIAG_SAMPLE_LETTERS) {
        sample->count = sample->storage.names.size = 0; /* only the letters are wanted */
        status = copy.read_record(&copy, error);
    }
    const bool cut_by_window = !is_whole && copy.text.end - copy.text.next < LONGEST_BLANK;
    parser_stop(&copy);
    return cut_by_window && status == ADIAG_ERROR_FORMAT ? ADIAG_OK : status;
}

static adiag_status read_ahead(parser *from, sequence_block *sample, adiag_error *error)
{
    for (size_t bytes = ADIAG_SAMPLE_LETTERS;; bytes *= 2) {
        TRY(text_need(&from->text, bytes, error));
        const bool is_whole = (size_t)(from->text.end - from->text.next) < bytes;
        TRY(sample_window(from, is_whole, sample, error));
        const size_t letters = sample->storage.letters.size;
        if (is_whole || letters >= ADIAG_SAMPLE_LETTERS ||
            bytes >= (letters ? ENOUGH_TEXT : MOST_TEXT))
            return ADIAG_OK;
    }
}

adiag_status sample_take(input_sample *self, parser *from, adiag_error *error)
{
    self->view = (adiag_sample){from->text.name, &self->all, 1, from->declared};
    sequence_block first = {0};
    const adiag_status status = from->declared ? ADIAG_OK : read_ahead(from, &first, error);
    self->all =
        (adiag_sequence){self->letters, MIN(first.storage.letters.size, sizeof self->letters)};
    if (self->all.length)
        memcpy(self->letters, first.storage.letters.bytes, self->all.length);
    sequence_block_free(&first);
    return status;
}
