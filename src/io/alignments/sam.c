/* The formats sam and bam: the targets of their header, under names that it can hold. */
#include "io/alignments/sam.h"

/* In VCF a line that starts with # is a comment, and readers take = for the end of a key. */
static const char *mend_target_name(const char *name, bool vcf, byte_buffer *room)
{
    char *mended = byte_buffer_room(room, NAME_GROWTH * strlen(name) + 1);
    *put_percent_encoded(mended, name, "") = '\0';
    for (char *at = mended; *at; at++)
        if (strchr("\\,\"'`()[]{}<>", *at) || (vcf && *at == '=') ||
            (at == mended && strchr(vcf ? "*#" : "*=", *at)))
            *at = '_';
    return mended;
}

void add_references(alignment_report *report, const sequence_block *targets)
{
    const bool vcf = !report->format->maps_reads;
    const char *format = vcf ? "VCF" : "SAM";
    if (!report->header) {
        report->header = must_have(sam_hdr_init());
        must(sam_hdr_add_line(report->header, "HD", "VN", SAM_FORMAT_VERSION, "SO", "unsorted",
                              "GO", "query", NULL) == 0);
    }
    GROW(report->references, targets->first + targets->count);
    for (size_t i = 0; i < targets->count; i++) {
        const size_t length = sequence_block_whole_length(targets, i);
        if (length == 0) /* SAM has no empty references, and no read is placed on one */
            continue;
        report->references.at[targets->first + i] = sam_hdr_nref(report->header);
        const char *name = mend_target_name(targets->names[i], vcf, &report->own_page.scratch);
        if (sam_hdr_name2tid(report->header, name) >= 0)
            report->out->quit(
                ADIAG_ERROR_INPUT,
                "%s cannot hold two targets named '%.200s'; rename one or choose another format",
                format, name);
        char digits[32];
        *put_count(digits, length) = '\0';
        must(sam_hdr_add_line(report->header, "SQ", "SN", name, "LN", digits, NULL) == 0);
        if (strcmp(name, targets->names[i]) != 0 && !report->renamed++)
            report_warn(
                report,
                "%s cannot hold the target name '%.200s', so it and its like are changed: '%.200s'",
                format, targets->names[i], name);
    }
}

#define SAM_OR_BAM                                                                          \
    .dna_only = true, .marks_primary = true, .maps_reads = true, .targets = add_references, \
    .begin = write_sam_header, .record = add_sam_record, .before_page = join_mates,         \
    .end = write_lone_mates

const report_format sam_report = {.name = "sam", SAM_OR_BAM};
const report_format bam_report = {.name = "bam", .binary = true, .bgzf = true, SAM_OR_BAM};
