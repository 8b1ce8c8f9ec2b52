/* VCF. Tools need records in order of position, so the lines are held and sorted at the end. */
#include "io/alignments/sam.h"

#include <stdlib.h>

typedef struct vcf_key {
    uint64_t place; /* the contig, and in the lower half the position */
    size_t line;    /* in `lines` */
} vcf_key;

static byte_buffer keys;  /* an array of vcf_key, which grows without a second copy */
static byte_buffer lines; /* each from its POS on, with a terminator */

static void write_header(alignment_report *report)
{
    const sam_hdr_t *contigs = report->header;
    report_print(report, "##fileformat=VCFv4.3\n##source=antidiag %s\n", adiag_version());
    for (int i = 0; i < sam_hdr_nref(contigs); i++)
        report_print(report, "##contig=<ID=%s,length=%zu>\n", sam_hdr_tid2name(contigs, i),
                     (size_t)sam_hdr_tid2len(contigs, i));
    report_print(
        report,
        "##ALT=<ID=INV,Description=\"Inversion of over 10,000 bases\">\n"
        "##FILTER=<ID=LowQual,Description=\"A base has a quality under 20\">\n"
        "##FILTER=<ID=mixed,Description=\"The query has a code for both REF and ALT\">\n"
        "##INFO=<ID=QNAME,Number=1,Type=String,Description=\"Name of the query\">\n"
        "##INFO=<ID=QSTART,Number=1,Type=Integer,Description=\"First differing letter of the "
        "query, or the one before a deletion, on its forward strand\">\n"
        "##INFO=<ID=QSTRAND,Number=1,Type=String,Description=\"Strand of the query\">\n"
        "##INFO=<ID=SVTYPE,Number=1,Type=String,Description=\"Kind of an event of 50 bases or "
        "more\">\n"
        "##INFO=<ID=END,Number=1,Type=Integer,Description=\"Its last position\">\n"
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n");
}

static void hold_records(alignment_report *report, const adiag_placement *placement, row_side query,
                         const sequence_block *targets)
{
    for (size_t index = 0; index < placement->variant_count; index++) {
        const adiag_variant *found = &placement->variants[index];
        const uint64_t contig = (uint64_t)report->references.at[found->target];
        const vcf_key key = {contig << 32 | (targets->offset + found->position), lines.size};
        char *out =
            byte_buffer_room(&lines, ROW_FIXED_ROOM + strlen(found->ref) + strlen(found->alt) +
                                         NAME_GROWTH * strlen(query.name));
        byte_buffer_append(&keys, &key, sizeof key);
        out = stpcpy(stpcpy(put_field(out, (uint32_t)key.place), "\t.\t"), found->ref);
        out = stpcpy(put_char(out, '\t'), found->alt);
        out = found->quality < 0 ? stpcpy(out, "\t.") : put_field(out, (uint64_t)found->quality);
        out = stpcpy(stpcpy(put_char(out, '\t'), found->filter), "\tQNAME=");
        out = stpcpy(put_percent_encoded(out, query.name, "%,;="), ";QSTART=");
        out = put_count(out, query.offset + found->query_position);
        out = stpcpy(out, found->reverse ? ";QSTRAND=-" : ";QSTRAND=+");
        if (found->type)
            out += sprintf(out, ";SVTYPE=%s;END=%zu", found->type, targets->offset + found->end);
        text_commit(&lines, stpcpy(out, "\n") + 1);
    }
}

/* Records at one position stay in the order of their queries. */
static int compare_keys(const void *first, const void *second)
{
    const vcf_key *a = first, *b = second;
    const int order = (a->place > b->place) - (a->place < b->place);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void write_records(alignment_report *report)
{
    vcf_key *sorted = (void *)keys.bytes;
    const size_t count = keys.size / sizeof *sorted;
    if (count > 0)
        qsort(sorted, count, sizeof *sorted, compare_keys);
    for (size_t i = 0; i < count; i++) {
        const char *contig = sam_hdr_tid2name(report->header, (int)(sorted[i].place >> 32));
        const char *line = lines.bytes + sorted[i].line;
        report_write(report, contig, strlen(contig));
        report_write(report, line, strlen(line));
    }
}

const report_format vcf_report = {.name = "vcf",
                                  .dna_only = true,
                                  .targets = add_references,
                                  .begin = write_header,
                                  .placement = hold_records,
                                  .end = write_records};
