/* The header of SAM and BAM, and the names that they can hold. */
#include "base/numbers.h"
#include "base/printable.h"
#include "base/status.h"
#include "io/alignments/sam.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_QUERY_NAME = 254 };

char *put_percent_encoded(char *out, const char *text, const char *characters)
{
    for (; *text; text++)
        if (*text < '!' || *text > '~' || strchr(characters, *text))
            out += sprintf(out, "%%%02X", (unsigned char)*text);
        else
            *out++ = *text;
    return out;
}

/* Queries pass by and are gone, so their names are changed in a way that keeps them apart. */
adiag_status set_query_name(const alignment_report *report, const char *name, byte_buffer *room,
                            adiag_error *error)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const size_t given = strlen(name);
    char *mended = byte_buffer_room(room, NAME_GROWTH * given + 1);
    if (!mended)
        return OUT_OF_MEMORY(error);
    const size_t length = (size_t)(put_percent_encoded(mended, name, "@") - mended);
    mended[length] = '\0';
    if (length > MAX_QUERY_NAME)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "SAM cannot hold the query name '%.40s...' because it is over %d characters; "
                    "rename it or choose another format",
                    name, MAX_QUERY_NAME);
    if (length > given && !atomic_flag_test_and_set(&warned))
        report_warn(report,
                    "SAM cannot hold the query name '%s', so it and its like are "
                    "percent-encoded: '%s'",
                    name, mended);
    return ADIAG_OK;
}

/* In VCF a line that starts with # is a comment, and readers take = for the end of a key. */
static char *mend_target_name(const char *name, bool vcf)
{
    char *mended = malloc(NAME_GROWTH * strlen(name) + 1);
    if (!mended)
        return NULL;
    *put_percent_encoded(mended, name, "") = '\0';
    for (char *at = mended; *at; at++)
        if (strchr("\\,\"'`()[]{}<>", *at) || (vcf && *at == '=') ||
            (at == mended && strchr(vcf ? "*#" : "*=", *at)))
            *at = '_';
    return mended;
}

static adiag_status add_target(sam_hdr_t *header, const char *format, const char *name,
                               size_t length, adiag_error *error)
{
    if (sam_hdr_name2tid(header, name) >= 0)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "%s cannot hold two targets named '%.200s'; rename one or choose another "
                    "format",
                    format, name);
    char digits[32];
    *put_count(digits, length) = '\0';
    if (sam_hdr_add_line(header, "SQ", "SN", name, "LN", digits, NULL) != 0)
        return OUT_OF_MEMORY(error);
    return ADIAG_OK;
}

adiag_status add_references(alignment_report *report, sam_hdr_t **header, const char *format,
                            const sequence_block *targets, adiag_error *error)
{
    if (!*header) {
        *header = sam_hdr_init();
        if (!*header || sam_hdr_add_line(*header, "HD", "VN", SAM_FORMAT_VERSION, "SO", "unsorted",
                                         "GO", "query", NULL) != 0)
            return OUT_OF_MEMORY(error);
    }
    TRY(RESERVE(report->references, targets->first + targets->count, error));
    for (size_t i = 0; i < targets->count; i++) {
        const size_t length = sequence_block_whole_length(targets, i);
        if (length == 0) /* SAM has no empty references, and no read is placed on one */
            continue;
        report->references.at[targets->first + i] = sam_hdr_nref(*header);
        char *name = mend_target_name(targets->names[i], *format == 'V');
        const adiag_status status =
            name ? add_target(*header, format, name, length, error) : OUT_OF_MEMORY(error);
        if (status == ADIAG_OK && strcmp(name, targets->names[i]) != 0 && !report->renamed++)
            report_warn(
                report,
                "%s cannot hold the target name '%.200s', so it and its like are changed: '%.200s'",
                format, targets->names[i], name);
        free(name);
        TRY(status);
    }
    return ADIAG_OK;
}

adiag_status add_sam_targets(alignment_report *report, const sequence_block *targets,
                             adiag_error *error)
{
    sam_hdr_t *header = report->state;
    const adiag_status status = add_references(report, &header, "SAM", targets, error);
    report->state = header;
    return status;
}

static bool add_program(const alignment_report *report)
{
    size_t room = 1;
    for (char *const *word = report->command_line; *word; word++)
        room += strlen(*word) * ESCAPE_GROWTH + 1;
    char *line = malloc(room), *out = line;
    if (!line)
        return false;
    for (char *const *word = report->command_line; *word; word++)
        out = put_printable(out == line ? out : put_char(out, ' '), *word);
    *out = '\0';
    const int failed = sam_hdr_add_line(report->state, "PG", "ID", "antidiag", "PN", "antidiag",
                                        "VN", adiag_version(), "CL", line, NULL);
    free(line);
    return !failed;
}

adiag_status finish_sam_header(const alignment_report *report, const char **text,
                               adiag_error *error)
{
    const char *groups = report->read_groups;
    if (groups && *groups && sam_hdr_add_lines(report->state, groups, 0) != 0)
        return FAIL(error, ADIAG_ERROR_FORMAT,
                    "an @RG line of the queries is malformed, or has no ID");
    *text = add_program(report) ? sam_hdr_str(report->state) : NULL;
    return *text ? ADIAG_OK : OUT_OF_MEMORY(error);
}

void free_sam_header(void *header)
{
    sam_hdr_destroy(header);
}
