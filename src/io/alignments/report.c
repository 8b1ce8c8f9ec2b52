#include "io/alignments/report.h"

#include "base/numbers.h"
#include "base/status.h"

#include <htslib/bgzf.h>
#include <stdlib.h>

row_side row_side_of(const sequence_block *block, size_t index)
{
    return (row_side){.name = block->names[index],
                      .sequence = block->sequences[index],
                      .qualities = block->qualities ? block->qualities[index] : NULL,
                      .offset = block->offset,
                      .length = sequence_block_whole_length(block, index),
                      .number = block->first + index};
}

bool report_shows(const alignment_report *self, const adiag_alignment *alignment)
{
    /* A read that is all one gap has no place on the target. */
    if (self->format->maps_reads)
        return alignment->query_end > alignment->query_start &&
               alignment->target_end > alignment->target_start;
    return !self->format->omits_empty || alignment->cigar_length > 0;
}

double report_evalue(const alignment_report *self, const report_row *row)
{
    return adiag_evalue(self->scoring, row->alignment->score, row->query.sequence.length,
                        row->target.sequence.length,
                        self->search ? self->target_letters : row->target.sequence.length,
                        self->search ? self->target_count : 1);
}

adiag_status report_add_targets(alignment_report *self, const sequence_block *targets,
                                adiag_error *error)
{
    self->target_count += targets->count;
    self->target_letters += targets->letters;
    return self->format->targets ? self->format->targets(self, targets, error) : ADIAG_OK;
}

adiag_status report_begin(alignment_report *self, adiag_error *error)
{
    if (self->begun)
        return ADIAG_OK;
    self->begun = true;
    return self->format->begin ? self->format->begin(self, error) : ADIAG_OK;
}

/* No bytes give the block that ends a file. */
static bool add_bgzf_block(byte_buffer *blocks, const char *bytes, size_t size)
{
    size_t packed = BGZF_MAX_BLOCK_SIZE;
    char *room = byte_buffer_room(blocks, packed);
    if (!room || bgzf_compress(room, &packed, bytes, size, -1) != 0)
        return false;
    blocks->size += packed;
    return true;
}

/* A BGZF handle is of no use here: its threads hang after a failure, and closing it marks even a
 * failed run's stream as whole. */
adiag_status report_seal_page(const alignment_report *self, report_page *page, adiag_error *error)
{
    if (!self->compressed)
        return ADIAG_OK;
    const byte_buffer plain = page->text;
    page->text = page->scratch;
    page->scratch = (byte_buffer){plain.bytes, 0, plain.capacity};
    for (size_t at = 0; at < plain.size; at += BGZF_BLOCK_SIZE)
        if (!add_bgzf_block(&page->text, plain.bytes + at, MIN(BGZF_BLOCK_SIZE, plain.size - at)))
            return OUT_OF_MEMORY(error);
    return ADIAG_OK;
}

adiag_status report_write_page(alignment_report *self, report_page *page, adiag_error *error)
{
    const size_t size = page->text.size;
    page->text.size = 0;
    return output_write(self->out, page->text.bytes, size, error);
}

adiag_status report_write(alignment_report *self, const void *bytes, size_t size,
                          adiag_error *error)
{
    if (!byte_buffer_append(&self->own_page.text, bytes, size))
        return OUT_OF_MEMORY(error);
    TRY(report_seal_page(self, &self->own_page, error));
    return report_write_page(self, &self->own_page, error);
}

adiag_status report_end(alignment_report *self, adiag_error *error)
{
    TRY(report_begin(self, error));
    if (self->format->end)
        TRY(self->format->end(self, error));
    if (self->compressed && !add_bgzf_block(&self->own_page.text, "", 0))
        return OUT_OF_MEMORY(error);
    return report_write_page(self, &self->own_page, error);
}

void report_free(alignment_report *self)
{
    report_page_free(&self->own_page);
    if (self->state)
        (self->format->free ? self->format->free : free)(self->state);
}

void report_page_free(report_page *page)
{
    free(page->text.bytes);
    free(page->scratch.bytes);
    bam_destroy1(page->sam.record);
    free(page->sam.runs.at);
    ks_free(&page->sam.line);
}
