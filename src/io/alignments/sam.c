/* The formats sam and bam: their header, and the names of targets that it can hold. */
#include "io/alignments/sam.h"
#include "base/printable.h"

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

static const char *join_command_line(char *const *words, byte_buffer *line)
{
    for (; *words; words++) {
        char *out =
            put_printable(byte_buffer_room(line, strlen(*words) * ESCAPE_GROWTH + 1), *words);
        text_commit(line, put_char(out, words[1] ? ' ' : '\0'));
    }
    line->size = 0;
    return line->bytes;
}

static void write_header(alignment_report *report)
{
    sam_hdr_t *header = report->header;
    report_page *page = &report->own_page;
    const char *groups = report->read_groups;
    if (*groups && sam_hdr_add_lines(header, groups, 0) != 0)
        report->out->quit(ADIAG_ERROR_FORMAT,
                          "an @RG line of the queries is malformed, or has no ID");
    must(sam_hdr_add_line(header, "PG", "ID", "antidiag", "PN", "antidiag", "VN", adiag_version(),
                          "CL", join_command_line(report->command_line, &page->scratch),
                          NULL) == 0);
    const char *text = sam_hdr_str(header);
    must(text != NULL);
    if (report->format->binary && sam_hdr_length(header) > INT32_MAX)
        report->out->quit(ADIAG_ERROR_LIMIT, "a BAM header cannot list so many targets");
    encode_header(report, text, &page->text);
}

#define SAM_OR_BAM                                                                          \
    .dna_only = true, .marks_primary = true, .maps_reads = true, .targets = add_references, \
    .begin = write_header, .record = add_sam_record, .before_page = join_mates,             \
    .end = write_lone_mates

const report_format sam_report = {.name = "sam", SAM_OR_BAM};
const report_format bam_report = {.name = "bam", .binary = true, .bgzf = true, SAM_OR_BAM};
