/* The header of SAM and BAM, and the names that they can hold. */
#include "base/numbers.h"
#include "base/printable.h"
#include "base/status.h"
#include "io/alignments/sam.h"

#include <stdlib.h>

enum { MAX_QUERY_NAME = 254 };

/* The first character that the specification bars from a name, or NULL. */
static const char *find_barred(const char *name, const char *barred)
{
    for (; *name; name++)
        if (*name < '!' || *name > '~' || strchr(barred, *name))
            return name;
    return NULL;
}

static adiag_status refuse_name(const char *format, const char *role, const char *name,
                                const char *barred, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INPUT,
                "%s cannot hold the %s name '%.200s' because of its '%.*s'; rename it or choose "
                "another format",
                format, role, name, (int)MAX(1, utf8_length(barred)), barred);
}

adiag_status check_query_name(const char *name, adiag_error *error)
{
    const char *barred = find_barred(name, "@");
    if (barred)
        return refuse_name("SAM", "query", name, barred, error);
    if (strlen(name) > MAX_QUERY_NAME)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "SAM cannot hold the query name '%.40s...' because it is over %d characters; "
                    "rename it or choose another format",
                    name, MAX_QUERY_NAME);
    return ADIAG_OK;
}

static adiag_status add_target(sam_hdr_t *header, const char *format, const char *name,
                               size_t length, adiag_error *error)
{
    const char *barred = strchr("*=", name[0]) ? name : find_barred(name, "\\,\"'`()[]{}<>");
    if (barred)
        return refuse_name(format, "target", name, barred, error);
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

adiag_status add_references(sam_hdr_t **header, const char *format, const sequence_block *targets,
                            adiag_error *error)
{
    if (!*header) {
        *header = sam_hdr_init();
        if (!*header || sam_hdr_add_line(*header, "HD", "VN", SAM_FORMAT_VERSION, "SO", "unsorted",
                                         "GO", "query", NULL) != 0)
            return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < targets->count; i++) {
        const size_t length = sequence_block_whole_length(targets, i);
        if (length > 0) /* SAM has no empty references, and no read is placed on one */
            TRY(add_target(*header, format, targets->names[i], length, error));
    }
    return ADIAG_OK;
}

adiag_status add_sam_targets(alignment_report *report, const sequence_block *targets,
                             adiag_error *error)
{
    sam_hdr_t *header = report->state;
    const adiag_status status = add_references(&header, "SAM", targets, error);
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
