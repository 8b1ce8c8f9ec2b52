/* Brings the two reads of a pair together, and tells each where the other is. They are aligned
 * apart, and in a sorted BAM they lie apart too, so the first one's records wait for the second. */
#include "base/status.h"
#include "io/alignments/sam.h"

#include <search.h>
#include <stdlib.h>

enum { LONGEST_PROPER_TEMPLATE = 2000, WHICH_READ = BAM_FREAD1 | BAM_FREAD2 };

static int compare_names(const void *one, const void *other)
{
    return strcmp(bam_get_qname(((const kept_records *)one)->records.at[0].record),
                  bam_get_qname(((const kept_records *)other)->records.at[0].record));
}

static bam1_t *primary_of(const kept_records *read)
{
    size_t i = read->count - 1;
    while (i > 0 && read->records.at[i].record->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY))
        i--;
    return read->records.at[i].record;
}

static hts_pos_t five_prime_end(const bam1_t *record)
{
    return bam_is_rev(record) ? bam_endpos(record) : record->core.pos;
}

/* By the specification, an unmapped read takes its mate's place. */
static void place_beside(bam1_core_t *read, const bam1_core_t *mate)
{
    if (!(read->flag & BAM_FUNMAP))
        return;
    read->tid = mate->tid;
    read->pos = mate->pos;
    read->bin = (uint16_t)hts_reg2bin(read->pos, read->pos + 1, 14, 5);
}

static void tell_of_mate(const kept_records *read, const bam1_t *mate)
{
    for (size_t i = 0; i < read->count; i++) {
        bam1_t *record = read->records.at[i].record;
        bam1_core_t *own = &record->core;
        own->mtid = mate->core.tid;
        own->mpos = mate->core.pos;
        own->flag |= bam_is_rev(mate) ? BAM_FMREVERSE : 0;
        own->flag |= mate->core.flag & BAM_FUNMAP ? BAM_FMUNMAP : 0;
        if (own->flag & (BAM_FUNMAP | BAM_FMUNMAP) || own->tid != own->mtid)
            continue;
        own->isize = five_prime_end(mate) - five_prime_end(record);
        const hts_pos_t inward = bam_is_rev(record) ? -own->isize : own->isize;
        if (bam_is_rev(record) != bam_is_rev(mate) && inward > 0 &&
            inward <= LONGEST_PROPER_TEMPLATE)
            own->flag |= BAM_FPROPER_PAIR;
    }
}

/* Frees the read. Writing no bytes lets the report pass a full page on. */
static adiag_status write_read(alignment_report *report, kept_records *read, adiag_error *error)
{
    adiag_status status = ADIAG_OK;
    for (size_t i = 0; status == ADIAG_OK && i < read->count; i++)
        status = encode_record(report, read->records.at[i], &report->own_page, error);
    kept_records_free(read);
    return status == ADIAG_OK ? report_write(report, NULL, 0, error) : status;
}

/* Takes the read of a node out of those that wait. */
static kept_records stop_waiting(alignment_report *report, void *node)
{
    kept_records *waiting = *(kept_records **)node, read = *waiting;
    tdelete(waiting, &report->waiting_mates, compare_names);
    free(waiting);
    return read;
}

/* The read in hand has all its records. */
static adiag_status end_read(alignment_report *report, adiag_error *error)
{
    kept_records *read = &report->own_page.sam.kept;
    if (read->count == 0 || !(primary_of(read)->core.flag & BAM_FPAIRED))
        return write_read(report, read, error);
    void *node = tfind(read, &report->waiting_mates, compare_names);
    if (node) {
        kept_records earlier = stop_waiting(report, node);
        bam1_t *first = primary_of(&earlier), *second = primary_of(read);
        const bool are_mates = ((first->core.flag ^ second->core.flag) & WHICH_READ) == WHICH_READ;
        if (are_mates) {
            place_beside(&first->core, &second->core);
            place_beside(&second->core, &first->core);
            tell_of_mate(&earlier, second);
            tell_of_mate(read, first);
        }
        TRY(write_read(report, &earlier, error));
        if (are_mates)
            return write_read(report, read, error);
    }
    kept_records *waiting = malloc(sizeof *waiting);
    if (waiting)
        *waiting = *read;
    if (!waiting || !tsearch(waiting, &report->waiting_mates, compare_names)) {
        free(waiting);
        return OUT_OF_MEMORY(error);
    }
    *read = (kept_records){0};
    return ADIAG_OK;
}

adiag_status join_mates(alignment_report *report, report_page *page, adiag_error *error)
{
    kept_records *read = &report->own_page.sam.kept, *arrived = &page->sam.kept;
    for (size_t i = 0; i < arrived->count; i++) {
        kept_record *next = &arrived->records.at[i];
        if (read->count > 0 && read->records.at[0].query != next->query)
            TRY(end_read(report, error));
        TRY(RESERVE(read->records, read->count + 1, error));
        read->records.at[read->count++] = *next;
        next->record = NULL;
    }
    arrived->count = 0;
    return page->text.size > 0 ? end_read(report, error) : ADIAG_OK;
}

adiag_status write_lone_mates(alignment_report *report, adiag_error *error)
{
    TRY(end_read(report, error));
    size_t count = 0;
    for (; report->waiting_mates; count++) {
        kept_records read = stop_waiting(report, report->waiting_mates);
        TRY(write_read(report, &read, error));
    }
    if (count > 0)
        report_warn(report,
                    "the mates of %zu paired reads are not among the queries, so their places are "
                    "left unset",
                    count);
    return ADIAG_OK;
}
