/* The SA tag of SAM. Every primary or supplementary record of a query lists all the others, so the
 * list is made once, and each record copies it without its own entry. */
#include "base/numbers.h"
#include "io/alignments/sam.h"

static char *put_operation(char *out, size_t length, char op)
{
    return length ? put_char(put_count(out, length), op) : out;
}

/* An entry's CIGAR gives the spans alone, as minimap2's does: full ones would make each
 * record as long as all of them together. */
static void add_entry(const alignment_report *report, const report_row *part, byte_buffer *text)
{
    const adiag_alignment *found = part->alignment;
    const adiag_columns counts = adiag_count_columns(found);
    const row_span span = query_span(part);
    const size_t clips[] = {span.first - 1, part->query.length - span.last};
    const size_t query = found->query_end - found->query_start,
                 target = found->target_end - found->target_start;
    const char *name = sam_hdr_tid2name(report->header, report->references.at[part->target.number]);
    char *out = byte_buffer_room(text, strlen(name) + ROW_FIXED_ROOM);
    out = put_count(put_char(stpcpy(out, name), ','), target_span(part).first);
    out = put_operation(stpcpy(out, found->reverse ? ",-," : ",+,"), clips[found->reverse], 'S');
    out = put_operation(out, MIN(query, target), 'M');
    out = query > target ? put_operation(out, query - target, 'I')
                         : put_operation(out, target - query, 'D');
    out = put_operation(out, clips[!found->reverse], 'S');
    out = put_count(put_char(out, ','), row_mapq(report, part));
    out = put_count(put_char(out, ','), counts.all - counts.matches);
    text_commit(text, put_char(out, ';'));
}

/* The primary record is listed first, so the others wait in the scratch space. */
static void list_part(const alignment_report *report, const row_record *record, report_page *page)
{
    if (record->role != ADIAG_ROLE_SECONDARY)
        add_entry(report, &record->row,
                  record->role == ADIAG_ROLE_PRIMARY ? &page->sam.parts : &page->scratch);
}

static void list_all_parts(const alignment_report *report, const report_row *row, report_page *page)
{
    const report_row *parts = row->parts ? row->parts : row;
    const size_t count = row->parts ? row->part_count : 1;
    page->sam.parts.size = 0;
    page->sam.next_query = row->query.number + 1;
    for (size_t i = 0; i < count; i++)
        for_each_record(report, &parts[i], list_part, page);
    byte_buffer_append(&page->sam.parts, page->scratch.bytes, page->scratch.size);
    page->scratch.size = 0;
}

/* Parts do not overlap on the query, so no two have the same entry. */
const char *list_other_parts(const alignment_report *report, const row_record *record,
                             report_page *page)
{
    if (!record->whole->parts || page->sam.next_query != record->whole->query.number + 1)
        list_all_parts(report, record->whole, page);
    const byte_buffer all = page->sam.parts;
    byte_buffer *others = &page->scratch;
    add_entry(report, &record->row, others);
    const char *own = memmem(all.bytes, all.size, others->bytes, others->size);
    const size_t before = (size_t)(own - all.bytes), after = all.size - before - others->size;
    others->size = 0;
    char *out = mempcpy(byte_buffer_room(others, all.size), all.bytes, before);
    *(char *)mempcpy(out, all.bytes + all.size - after, after) = '\0';
    return others->bytes;
}
