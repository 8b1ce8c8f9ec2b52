/* Brings the two reads of a pair together, and tells each where the other is. They are aligned
 * apart, and in a sorted BAM they lie apart too, so the first one's records wait for the second. */
#include "base/numbers.h"
#include "io/alignments/sam.h"

#include <search.h>
#include <stdlib.h>

enum { LONGEST_PROPER_TEMPLATE = 2000, WHICH_READ = BAM_FREAD1 | BAM_FREAD2 };

/* These lie end to end in a byte_buffer, which may move. */
typedef struct kept_record {
    bam1_t fields;
    double score;
    size_t query; /* its number */
    uint8_t data[];
} kept_record;

static byte_buffer in_hand; /* the records so far of the latest read */
static void *waiting;       /* a tsearch tree of such buffers, whose mates are still to come */

static size_t size_kept(const bam1_t *record)
{
    return sizeof(kept_record) + ROUND_UP((size_t)record->l_data, _Alignof(kept_record));
}

void keep_record(const bam1_t *record, double score, size_t query, byte_buffer *records)
{
    kept_record *kept = (void *)byte_buffer_room(records, size_kept(record));
    *kept = (kept_record){*record, score, query};
    memcpy(kept->data, record->data, (size_t)record->l_data);
    records->size += size_kept(record);
}

/* The first after NULL, and NULL after the last. */
static kept_record *next_record(const byte_buffer *records, const kept_record *last)
{
    const size_t at =
        last ? (size_t)((const char *)last - records->bytes) + size_kept(&last->fields) : 0;
    kept_record *next = at < records->size ? (void *)(records->bytes + at) : NULL;
    if (next)
        next->fields.data = next->data;
    return next;
}

static bam1_t *primary_of(const byte_buffer *read)
{
    for (kept_record *kept = NULL; (kept = next_record(read, kept));)
        if (!(kept->fields.core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)))
            return &kept->fields;
    return &next_record(read, NULL)->fields;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(bam_get_qname(&next_record(one, NULL)->fields),
                  bam_get_qname(&next_record(other, NULL)->fields));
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

static void tell_of_mate(const byte_buffer *read, const bam1_t *mate)
{
    for (kept_record *kept = NULL; (kept = next_record(read, kept));) {
        bam1_t *record = &kept->fields;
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

/* Empties the read. */
static void write_read(alignment_report *report, byte_buffer *read)
{
    for (kept_record *kept = NULL; (kept = next_record(read, kept));)
        encode_record(report, &kept->fields, kept->score, &report->own_page);
    read->size = 0;
}

static void write_waiting(alignment_report *report, byte_buffer *read)
{
    tdelete(read, &waiting, compare_names);
    write_read(report, read);
    free(read->bytes);
    free(read);
}

/* The read in hand has all its records. */
static void end_read(alignment_report *report)
{
    byte_buffer *read = &in_hand;
    bool waits = read->size > 0 && primary_of(read)->core.flag & BAM_FPAIRED;
    byte_buffer **earlier = waits ? tfind(read, &waiting, compare_names) : NULL;
    if (earlier) {
        bam1_t *first = primary_of(*earlier), *second = primary_of(read);
        if (((first->core.flag ^ second->core.flag) & WHICH_READ) == WHICH_READ) {
            place_beside(&first->core, &second->core);
            place_beside(&second->core, &first->core);
            tell_of_mate(*earlier, second);
            tell_of_mate(read, first);
            waits = false;
        }
        write_waiting(report, *earlier);
    }
    if (waits) {
        byte_buffer *moved = must_have(malloc(sizeof *moved));
        *moved = *read;
        *read = (byte_buffer){0};
        must_have(tsearch(moved, &waiting, compare_names));
    }
    write_read(report, read);
}

void join_mates(alignment_report *report, report_page *page)
{
    for (kept_record *kept = NULL; (kept = next_record(&page->sam.kept, kept));) {
        if (in_hand.size > 0 && next_record(&in_hand, NULL)->query != kept->query)
            end_read(report);
        keep_record(&kept->fields, kept->score, kept->query, &in_hand);
    }
    page->sam.kept.size = 0;
    if (page->text.size > 0)
        end_read(report);
}

void write_lone_mates(alignment_report *report)
{
    end_read(report);
    size_t count = 0;
    for (; waiting; count++) {
        write_waiting(report, *(byte_buffer **)waiting);
        report_write(report, NULL, 0); /* passes a full page on */
    }
    if (count > 0)
        report_warn(report,
                    "the mates of %zu paired reads are not among the queries, so their places are "
                    "left unset",
                    count);
}
