#include "io/alignments/row.h"

#include "base/numbers.h"

#include <htslib/bgzf.h>
#include <stdarg.h>
#include <stdlib.h>

enum { OWN_PAGE_BYTES = 1 << 20 };

bool report_shows(const alignment_report *self, const adiag_alignment *alignment)
{
    /* A read that is all one gap has no place on the target. */
    if (self->format->maps_reads)
        return alignment->query_end > alignment->query_start &&
               alignment->target_end > alignment->target_start;
    return !self->format->omits_empty || alignment->cigar_length > 0;
}

void report_add_targets(alignment_report *self, const sequence_block *targets)
{
    self->target_count += targets->count;
    self->target_letters += targets->letters;
    if (self->format->targets)
        self->format->targets(self, targets);
}

/* No bytes give the block that ends a file. */
static void add_bgzf_block(byte_buffer *blocks, const char *bytes, size_t size)
{
    size_t packed = BGZF_MAX_BLOCK_SIZE;
    must(bgzf_compress(byte_buffer_room(blocks, packed), &packed, bytes, size, -1) == 0);
    blocks->size += packed;
}

/* A BGZF handle is of no use here: its threads hang after a failure, and closing it marks even a
 * failed run's stream as whole. */
void report_seal_page(const alignment_report *self, report_page *page)
{
    if (!self->compressed)
        return;
    const byte_buffer plain = page->text;
    page->text = page->scratch;
    page->scratch = (byte_buffer){plain.bytes, 0, plain.capacity};
    for (size_t at = 0; at < plain.size; at += BGZF_BLOCK_SIZE)
        add_bgzf_block(&page->text, plain.bytes + at, MIN(BGZF_BLOCK_SIZE, plain.size - at));
}

static void write_text(alignment_report *self, report_page *page)
{
    output_write(self->out, page->text.bytes, page->text.size);
    page->text.size = 0;
}

static void write_own_page(alignment_report *self)
{
    report_seal_page(self, &self->own_page);
    write_text(self, &self->own_page);
}

void report_write(alignment_report *self, const void *bytes, size_t size)
{
    if (size > 0)
        byte_buffer_append(&self->own_page.text, bytes, size);
    if (self->own_page.text.size >= OWN_PAGE_BYTES)
        write_own_page(self);
}

void report_print(alignment_report *self, const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    must(vasprintf(&text, format, values) >= 0);
    va_end(values);
    report_write(self, text, strlen(text));
    free(text);
}

void report_begin(alignment_report *self)
{
    self->begun = true;
    if (self->format->begin)
        self->format->begin(self);
    write_own_page(self);
}

void report_add_row(const alignment_report *self, const report_row *row, report_page *page)
{
    if (self->format->row)
        self->format->row(self, row, page);
    else if (self->format->record)
        for_each_record(self, row, self->format->record, page);
    else
        byte_buffer_append(&page->held, row, sizeof *row);
}

void report_write_page(alignment_report *self, report_page *page)
{
    if (page->status != ADIAG_OK)
        self->out->quit(page->status, "%s", page->error.message);
    if (self->format->before_page)
        self->format->before_page(self, page);
    for (size_t at = 0; at < page->held.size; at += sizeof(report_row))
        self->format->gather(self, (const void *)(page->held.bytes + at));
    page->held.size = 0;
    write_own_page(self);
    write_text(self, page);
}

void report_end(alignment_report *self)
{
    if (self->format->end)
        self->format->end(self);
    write_own_page(self);
    if (self->compressed)
        add_bgzf_block(&self->own_page.text, "", 0);
    write_text(self, &self->own_page);
    report_page_free(&self->own_page);
    sam_hdr_destroy(self->header);
    free(self->references.at);
}

void report_warn(const alignment_report *self, const char *format, ...)
{
    adiag_error warning;
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof(warning.message), format, values);
    va_end(values);
    self->warn(NULL, warning.message);
}

void report_page_free(report_page *page)
{
    free(page->text.bytes);
    free(page->scratch.bytes);
    free(page->held.bytes);
    bam_destroy1(page->sam.record);
    ks_free(&page->sam.line);
    free(page->sam.name.bytes);
    free(page->sam.parts.bytes);
    free(page->sam.kept.at);
}
