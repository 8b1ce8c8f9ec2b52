/* A row as a record of SAM or BAM: its flags, clipped CIGAR, letters and tags. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/sam.h"

enum { MAX_RUN_PARTS = ADIAG_MAX_LENGTH / SAM_MAX_RUN + 1, QUALITY_ZERO = '!' };

static uint32_t *put_run(uint32_t *out, size_t length, uint32_t op)
{
    for (size_t part; length > 0; length -= part) {
        part = MIN(length, SAM_MAX_RUN);
        *out++ = bam_cigar_gen((uint32_t)part, op);
    }
    return out;
}

/* The letters outside a region were never read, so they are clipped hard. */
static uint32_t *put_runs(uint32_t *out, const report_row *row)
{
    const adiag_alignment *found = row->alignment;
    const row_side *query = &row->query;
    const size_t hard[] = {query->offset, query->length - query->offset - query->sequence.length};
    const size_t soft[] = {found->query_start, query->sequence.length - found->query_end};
    out = put_run(out, hard[found->reverse], BAM_CHARD_CLIP);
    out = put_run(out, soft[found->reverse], BAM_CSOFT_CLIP);
    for (size_t i = 0; i < found->cigar_length; i++)
        out = put_run(out, found->cigar[i].length,
                      (uint32_t)bam_cigar_table[(unsigned char)found->cigar[i].op]);
    out = put_run(out, soft[!found->reverse], BAM_CSOFT_CLIP);
    return put_run(out, hard[!found->reverse], BAM_CHARD_CLIP);
}

/* The MD tag: the target's letters where the query differs. */
static char *put_differences(char *out, const report_row *row)
{
    const char *target = row->target.sequence.letters + row->alignment->target_start;
    size_t same = 0;
    for (size_t i = 0; i < row->alignment->cigar_length; i++) {
        const adiag_run run = row->alignment->cigar[i];
        if (run.op == '=') {
            same += run.length;
        } else if (run.op == 'D') {
            out = mempcpy(put_char(put_count(out, same), '^'), target, run.length);
            same = 0;
        } else if (run.op == 'X') {
            for (size_t k = 0; k < run.length; k++, same = 0)
                out = put_char(put_count(out, same), target[k]);
        }
        target += run.op == 'I' ? 0 : run.length;
    }
    return put_count(out, same);
}

static bool add_tags(const report_row *row, report_page *page)
{
    const adiag_columns counts = adiag_count_columns(row->alignment);
    const size_t edits = counts.all - counts.matches;
    char *differences =
        byte_buffer_room(&page->scratch, cigar_room(row->alignment) + 2 * edits + ROW_FIXED_ROOM);
    if (!differences)
        return false;
    const char *end = put_char(put_differences(differences, row), '\0');
    return end - differences < INT_MAX &&
           bam_aux_update_int(page->sam.record, "AS", llround(row->alignment->score)) == 0 &&
           bam_aux_update_int(page->sam.record, "NM", (int64_t)edits) == 0 &&
           bam_aux_append(page->sam.record, "MD", 'Z', (int)(end - differences),
                          (const uint8_t *)differences) == 0;
}

static const char *put_qualities(char *out, const row_side *query, bool reverse)
{
    const size_t length = query->sequence.length;
    for (size_t i = 0; query->qualities && i < length; i++)
        out[i] = (char)(query->qualities[reverse ? length - 1 - i : i] - QUALITY_ZERO);
    return query->qualities ? out : NULL;
}

static bool set_fields(const alignment_report *report, const report_row *row, report_page *page)
{
    const adiag_alignment *found = row->alignment;
    const size_t length = row->query.sequence.length;
    const size_t most_runs = found ? found->cigar_length + 4 * MAX_RUN_PARTS : 0;
    char *room = byte_buffer_room(&page->scratch, 2 * length);
    if (!room || RESERVE(page->sam.runs, most_runs, NULL) != ADIAG_OK)
        return false;
    uint32_t *runs = page->sam.runs.at;
    const bool reverse = found && found->reverse;
    if (reverse)
        adiag_reverse_complement(row->query.sequence.letters, length, room);
    const char *letters = reverse ? room : row->query.sequence.letters;
    const char *qualities = put_qualities(room + length, &row->query, reverse);
    const char *name = row->query.name;
    if (!found)
        return bam_set1(page->sam.record, strlen(name), name, BAM_FUNMAP, -1, -1, 0, 0, NULL, -1,
                        -1, 0, length, letters, qualities, 0) >= 0;
    const int flags = (reverse ? BAM_FREVERSE : 0) | (row->secondary ? BAM_FSECONDARY : 0);
    return bam_set1(page->sam.record, strlen(name), name, (uint16_t)flags,
                    sam_hdr_name2tid(report->state, row->target.name),
                    (hts_pos_t)target_span(row).first - 1, UNKNOWN_MAPPING_QUALITY,
                    (size_t)(put_runs(runs, row) - runs), runs, -1, -1, 0, length, letters,
                    qualities, 0) >= 0;
}

adiag_status make_sam_record(const alignment_report *report, const report_row *row,
                             report_page *page, adiag_error *error)
{
    const char *name = row->query.name;
    TRY(check_query_name(name, error));
    if (!page->sam.record)
        page->sam.record = bam_init1();
    if (!page->sam.record || !set_fields(report, row, page) ||
        (row->alignment && !add_tags(row, page)))
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "out of memory for the SAM record of %s, or it is over 2 GiB", name);
    return ADIAG_OK;
}
