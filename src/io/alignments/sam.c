/* The formats sam and bam: their header, and the names of targets that it can hold. */
#include "io/alignments/sam.h"
#include "base/printable.h"

#include <search.h>
#include <stdlib.h>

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

void add_references(alignment_report *report, sam_hdr_t **header, const char *format,
                    const sequence_block *targets)
{
    if (!*header) {
        *header = must_have(sam_hdr_init());
        must(sam_hdr_add_line(*header, "HD", "VN", SAM_FORMAT_VERSION, "SO", "unsorted", "GO",
                              "query", NULL) == 0);
    }
    GROW(report->references, targets->first + targets->count);
    for (size_t i = 0; i < targets->count; i++) {
        const size_t length = sequence_block_whole_length(targets, i);
        if (length == 0) /* SAM has no empty references, and no read is placed on one */
            continue;
        report->references.at[targets->first + i] = sam_hdr_nref(*header);
        const char *name =
            mend_target_name(targets->names[i], *format == 'V', &report->own_page.scratch);
        if (sam_hdr_name2tid(*header, name) >= 0)
            report->out->quit(
                ADIAG_ERROR_INPUT,
                "%s cannot hold two targets named '%.200s'; rename one or choose another format",
                format, name);
        char digits[32];
        *put_count(digits, length) = '\0';
        must(sam_hdr_add_line(*header, "SQ", "SN", name, "LN", digits, NULL) == 0);
        if (strcmp(name, targets->names[i]) != 0 && !report->renamed++)
            report_warn(
                report,
                "%s cannot hold the target name '%.200s', so it and its like are changed: '%.200s'",
                format, targets->names[i], name);
    }
}

static void add_targets(alignment_report *report, const sequence_block *targets)
{
    if (!report->state)
        report->state = must_have(calloc(1, sizeof(sam_file)));
    add_references(report, &((sam_file *)report->state)->header, "SAM", targets);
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
    sam_hdr_t *header = ((sam_file *)report->state)->header;
    report_page *page = &report->own_page;
    const char *groups = report->read_groups;
    if (groups && *groups && sam_hdr_add_lines(header, groups, 0) != 0)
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

static void free_read(void *read)
{
    free(((byte_buffer *)read)->bytes);
    free(read);
}

static void free_file(void *state)
{
    sam_file *file = state;
    sam_hdr_destroy(file->header);
    free(file->read.bytes);
    tdestroy(file->waiting, free_read);
}

#define SAM_OR_BAM                                                                       \
    .dna_only = true, .marks_primary = true, .maps_reads = true, .targets = add_targets, \
    .begin = write_header, .record = add_sam_record, .before_page = join_mates,          \
    .end = write_lone_mates, .free = free_file

const report_format sam_report = {.name = "sam", SAM_OR_BAM};
const report_format bam_report = {.name = "bam", .binary = true, .bgzf = true, SAM_OR_BAM};
