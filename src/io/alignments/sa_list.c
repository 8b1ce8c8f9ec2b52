/* The SA tag of SAM. Every primary or supplementary record of a query lists all the others, so the
 * list is made once, and each record copies it without its own entry. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/sam.h"

static char *put_operation(char *out, size_t length, char op)
{
    return length ? put_char(put_count(out, length), op) : out;
}

/* An entry's CIGAR gives the spans alone, as minimap2's does: full ones would make each
 * record as long as all of them together. */
static bool add_entry(const alignment_report *report, const report_row *part, byte_buffer *text)
{
    const adiag_alignment *found = part->alignment;
    const adiag_columns counts = adiag_count_columns(found);
    const row_span span = query_span(part);
    const size_t clips[] = {span.first - 1, part->query.length - span.last};
    const size_t query = found->query_end - found->query_start,
                 target = found->target_end - found->target_start;
    const char *name = sam_hdr_tid2name(report->state, report->references.at[part->target.number]);
    char *out = byte_buffer_room(text, strlen(name) + ROW_FIXED_ROOM);
    if (!out)
        return false;
    out = put_count(put_char(stpcpy(out, name), ','), target_span(part).first);
    out = put_operation(stpcpy(out, found->reverse ? ",-," : ",+,"), clips[found->reverse], 'S');
    out = put_operation(out, MIN(query, target), 'M');
    out = query > target ? put_operation(out, query - target, 'I')
                         : put_operation(out, target - query, 'D');
    out = put_operation(out, clips[!found->reverse], 'S');
    out = put_count(put_char(out, ','), row_mapq(report, part));
    out = put_count(put_char(out, ','), counts.all - counts.matches);
    text_commit(text, put_char(out, ';'));
    return true;
}

/* Adds the row's records that have this role. */
static adiag_status add_entries(sa_list *self, const alignment_report *report,
                                const report_row *row, adiag_role role, adiag_error *error)
{
    row_records records;
    TRY(cut_into_records(report, row, true, &records, error));
    bool added = true;
    for (size_t i = 0; added && i < records.count; i++)
        added = records.roles[i] != role || add_entry(report, &records.at[i], &self->text);
    adiag_results_free(records.storage);
    return added ? ADIAG_OK : OUT_OF_MEMORY(error);
}

static adiag_status update_list(sa_list *self, const alignment_report *report,
                                const report_row *row, adiag_error *error)
{
    if (row->parts && self->complete && self->query == row->query.number)
        return ADIAG_OK;
    const report_row *parts = row->parts ? row->parts : row;
    const size_t count = row->parts ? row->part_count : 1;
    self->complete = false;
    self->text.size = 0;
    for (size_t i = 0; i < count; i++)
        if (!parts[i].secondary)
            TRY(add_entries(self, report, &parts[i], ADIAG_ROLE_PRIMARY, error));
    for (size_t i = 0; i < count; i++)
        TRY(add_entries(self, report, &parts[i], ADIAG_ROLE_SUPPLEMENTARY, error));
    self->complete = true;
    self->query = row->query.number;
    return ADIAG_OK;
}

/* Parts do not overlap on the query, so no two have the same entry. */
adiag_status list_other_parts(const alignment_report *report, const report_row *row,
                              const report_row *record, report_page *page, adiag_error *error)
{
    TRY(update_list(&page->sam.list, report, row, error));
    const byte_buffer all = page->sam.list.text;
    byte_buffer *others = &page->scratch;
    if (!add_entry(report, record, others) || !byte_buffer_room(others, all.size))
        return OUT_OF_MEMORY(error);
    const char *own = memmem(all.bytes, all.size, others->bytes, others->size);
    const size_t before = (size_t)(own - all.bytes), after = all.size - before - others->size;
    memcpy(mempcpy(others->bytes, all.bytes, before), own + others->size, after);
    others->bytes[before + after] = '\0';
    others->size = 0;
    return ADIAG_OK;
}
