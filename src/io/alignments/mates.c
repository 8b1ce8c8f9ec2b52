/* Brings the two reads of a pair together, and tells each where the other is. They are aligned
 * apart, and in a sorted BAM they lie apart too, so the first one's records wait for the second. */
#include "io/alignments/sam.h"

#include <search.h>
#include <stdlib.h>

enum { LONGEST_PROPER_TEMPLATE = 2000, WHICH_READ = BAM_FREAD1 | BAM_FREAD2 };

/* A read is a list of these. */
typedef struct kept_record {
    bam1_t fields;
    double score;
    size_t query; /* its number */
    struct kept_record *next;
    uint8_t data[];
} kept_record;

static kept_record *in_hand, *last; /* the latest read so far, and its last record */
static void *waiting;               /* a tsearch tree of the reads whose mates are still to come */

void keep_record(const bam1_t *record, double score, size_t query, report_page *page)
{
    kept_record *kept = must_have(malloc(sizeof *kept + (size_t)record->l_data));
    *kept = (kept_record){*record, score, query, NULL};
    kept->fields.data = memcpy(kept->data, record->data, (size_t)record->l_data);
    must(APPEND(page->sam.kept, kept, NULL) == ADIAG_OK);
}

static bam1_t *primary_of(kept_record *read)
{
    for (kept_record *kept = read; kept; kept = kept->next)
        if (!(kept->fields.core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)))
            return &kept->fields;
    return &read->fields;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(bam_get_qname(&((const kept_record *)one)->fields),
                  bam_get_qname(&((const kept_record *)other)->fields));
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

static void tell_of_mate(kept_record *read, const bam1_t *mate)
{
    for (kept_record *kept = read; kept; kept = kept->next) {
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

static void write_and_free(alignment_report *report, kept_record *read)
{
    for (kept_record *next; read; read = next) {
        next = read->next;
        encode_record(report, &read->fields, read->score, &report->own_page);
        free(read);
    }
}

static void write_waiting(alignment_report *report, kept_record *read)
{
    tdelete(read, &waiting, compare_names);
    write_and_free(report, read);
}

/* The read in hand, if there is one, has all its records. */
static void end_read(alignment_report *report)
{
    bool waits = in_hand && primary_of(in_hand)->core.flag & BAM_FPAIRED;
    kept_record **earlier = waits ? tfind(in_hand, &waiting, compare_names) : NULL;
    if (earlier) {
        bam1_t *first = primary_of(*earlier), *second = primary_of(in_hand);
        if (((first->core.flag ^ second->core.flag) & WHICH_READ) == WHICH_READ) {
            place_beside(&first->core, &second->core);
            place_beside(&second->core, &first->core);
            tell_of_mate(*earlier, second);
            tell_of_mate(in_hand, first);
            waits = false;
        }
        write_waiting(report, *earlier);
    }
    if (waits)
        must_have(tsearch(in_hand, &waiting, compare_names));
    else
        write_and_free(report, in_hand);
    in_hand = NULL;
}

void join_mates(alignment_report *report, report_page *page)
{
    for (size_t i = 0; i < page->sam.kept.count; i++) {
        kept_record *kept = page->sam.kept.at[i];
        if (in_hand && in_hand->query != kept->query)
            end_read(report);
        last = *(in_hand ? &last->next : &in_hand) = kept;
    }
    page->sam.kept.count = 0;
    if (page->text.size > 0)
        end_read(report);
}

void write_lone_mates(alignment_report *report)
{
    end_read(report);
    size_t count = 0;
    for (; waiting; count++) {
        write_waiting(report, *(kept_record **)waiting);
        report_write(report, NULL, 0); /* passes a full page on */
    }
    if (count > 0)
        report_warn(report,
                    "the mates of %zu paired reads are not among the queries, so their places are "
                    "left unset",
                    count);
}
