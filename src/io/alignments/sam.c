/* SAM and BAM, through htslib. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/row.h"
#include "io/printable.h"

#include <htslib/hts_endian.h>
#include <stdlib.h>

enum { BAM_MAX_RUNS = 65535 };
enum { MAX_QUERY_NAME = 254, MAX_RUN = (1 << 28) - 1, MAX_RUN_PARTS = 8, QUALITY_ZERO = '!' };

/* ---- The header ---- */

/* The first character that the specification bars from a name, or NULL. */
static const char *find_barred(const char *name, const char *barred)
{
    for (; *name; name++)
        if (*name < '!' || *name > '~' || strchr(barred, *name))
            return name;
    return NULL;
}

static adiag_status refuse_name(const char *role, const char *name, const char *barred,
                                adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INPUT,
                "SAM cannot hold the %s name '%.200s' because of its '%.*s'; rename it or choose "
                "another format",
                role, name, (int)MAX(1, utf8_length(barred)), barred);
}

static adiag_status add_target(sam_hdr_t *header, const char *name, size_t length,
                               adiag_error *error)
{
    const char *barred = strchr("*=", name[0]) ? name : find_barred(name, "\\,\"'`()[]{}<>");
    if (barred)
        return refuse_name("target", name, barred, error);
    if (sam_hdr_name2tid(header, name) >= 0)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "SAM cannot hold two targets named '%.200s'; rename one or choose another "
                    "format",
                    name);
    char digits[32];
    *put_count(digits, length) = '\0';
    if (sam_hdr_add_line(header, "SQ", "SN", name, "LN", digits, NULL) != 0)
        return OUT_OF_MEMORY(error);
    return ADIAG_OK;
}

static adiag_status add_targets(alignment_report *report, const sequence_block *targets,
                                adiag_error *error)
{
    if (!report->sam_header) {
        report->sam_header = sam_hdr_init();
        if (!report->sam_header ||
            sam_hdr_add_line(report->sam_header, "HD", "VN", SAM_FORMAT_VERSION, "SO", "unsorted",
                             "GO", "query", NULL) != 0)
            return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < targets->count; i++) {
        const size_t length = sequence_block_whole_length(targets, i);
        if (length > 0) /* SAM has no empty references, and no read is placed on one */
            TRY(add_target(report->sam_header, targets->names[i], length, error));
    }
    return ADIAG_OK;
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
    const int failed = sam_hdr_add_line(report->sam_header, "PG", "ID", "antidiag", "PN",
                                        "antidiag", "VN", adiag_version(), "CL", line, NULL);
    free(line);
    return !failed;
}

static char *put_word(char *out, size_t value)
{
    u32_to_le((uint32_t)value, (uint8_t *)out);
    return out + sizeof(uint32_t);
}

static char *put_sized(char *out, const char *bytes, size_t size)
{
    return mempcpy(put_word(out, size), bytes, size);
}

static char *put_bam_header(char *out, const sam_hdr_t *header, const char *text)
{
    out = put_sized(stpcpy(out, "BAM\1"), text, strlen(text));
    out = put_word(out, (size_t)sam_hdr_nref(header));
    for (int target = 0; target < sam_hdr_nref(header); target++) {
        const char *name = sam_hdr_tid2name(header, target);
        out = put_sized(out, name, strlen(name) + 1);
        out = put_word(out, (size_t)sam_hdr_tid2len(header, target));
    }
    return out;
}

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    const char *text = add_program(report) ? sam_hdr_str(report->sam_header) : NULL;
    if (!text)
        return OUT_OF_MEMORY(error);
    if (report->format == &sam_report)
        return report_write(report, text, strlen(text), error);
    if (strlen(text) > INT32_MAX)
        return FAIL(error, ADIAG_ERROR_LIMIT, "a BAM header cannot list so many targets");
    char *bytes = malloc(2 * strlen(text)); /* a target takes less room than its @SQ line */
    if (!bytes)
        return OUT_OF_MEMORY(error);
    const char *end = put_bam_header(bytes, report->sam_header, text);
    const adiag_status status = report_write(report, bytes, (size_t)(end - bytes), error);
    free(bytes);
    return status;
}

static void free_header(alignment_report *report)
{
    sam_hdr_destroy(report->sam_header);
}

/* ---- Records ---- */

static uint32_t *put_run(uint32_t *out, size_t length, uint32_t op)
{
    for (size_t part; length > 0; length -= part) {
        part = MIN(length, MAX_RUN);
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

static bool add_tags(const alignment_report *report, const report_row *row, report_page *page)
{
    const double score = row->alignment->score;
    const column_counts counts = count_columns(row->alignment);
    const size_t edits = counts.all - counts.matches;
    char *differences =
        byte_buffer_room(&page->scratch, cigar_room(row->alignment) + 2 * edits + ROW_FIXED_ROOM);
    if (!differences)
        return false;
    const char *end = put_char(put_differences(differences, row), '\0');
    const bool fractional = report->format == &bam_report && score != trunc(score);
    return end - differences < INT_MAX &&
           bam_aux_update_int(page->record, "AS", llround(score)) == 0 &&
           bam_aux_update_int(page->record, "NM", (int64_t)edits) == 0 &&
           bam_aux_append(page->record, "MD", 'Z', (int)(end - differences),
                          (const uint8_t *)differences) == 0 &&
           (!fractional || bam_aux_update_float(page->record, "ZS", (float)score) == 0);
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
    uint32_t *runs =
        (uint32_t *)byte_buffer_room(&page->scratch, most_runs * sizeof(*runs) + 2 * length);
    if (!runs)
        return false;
    const bool reverse = found && found->reverse;
    char *letters = (char *)(runs + most_runs);
    const char *qualities = put_qualities(
        put_strand(letters, row->query.sequence.letters, length, reverse), &row->query, reverse);
    const char *name = row->query.name;
    if (!found)
        return bam_set1(page->record, strlen(name), name, BAM_FUNMAP, -1, -1, 0, 0, NULL, -1, -1, 0,
                        length, letters, qualities, 0) >= 0;
    const int flags = (reverse ? BAM_FREVERSE : 0) | (row->secondary ? BAM_FSECONDARY : 0);
    return bam_set1(page->record, strlen(name), name, (uint16_t)flags,
                    sam_hdr_name2tid(report->sam_header, row->target.name),
                    (hts_pos_t)target_span(row).first - 1, UNKNOWN_MAPPING_QUALITY,
                    (size_t)(put_runs(runs, row) - runs), runs, -1, -1, 0, length, letters,
                    qualities, 0) >= 0;
}

static adiag_status make_record(const alignment_report *report, const report_row *row,
                                report_page *page, adiag_error *error)
{
    const char *name = row->query.name, *barred = find_barred(name, "@");
    if (barred)
        return refuse_name("query", name, barred, error);
    if (strlen(name) > MAX_QUERY_NAME)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "SAM cannot hold the query name '%.40s...' because it is over %d characters; "
                    "rename it or choose another format",
                    name, MAX_QUERY_NAME);
    if (!page->record)
        page->record = bam_init1();
    if (!page->record || !set_fields(report, row, page) ||
        (row->alignment && !add_tags(report, row, page)))
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "out of memory for the SAM record of %s, or it is over 2 GiB", name);
    return ADIAG_OK;
}

static adiag_status add_sam_row(const alignment_report *report, const report_row *row,
                                report_page *page, adiag_error *error)
{
    TRY(make_record(report, row, page, error));
    const int length = sam_format1(report->sam_header, page->record, &page->sam_line);
    char *out = length < 0 ? NULL : byte_buffer_room(&page->text, (size_t)length + ROW_FIXED_ROOM);
    if (!out)
        return OUT_OF_MEMORY(error);
    out = mempcpy(out, page->sam_line.s, (size_t)length);
    if (row->alignment) /* htslib would print only six digits of it */
        out = put_exact_score_tag(out, row->alignment->score);
    text_commit(&page->text, put_char(out, '\n'));
    return ADIAG_OK;
}

/* bam_write1 needs a file, so the record is laid out here, as in section 4.2 of the specification.
 * A CIGAR too long for its field goes into the CG tag, and a stand-in takes its place. */
static char *put_bam_record(char *out, const bam1_t *record, const uint32_t stand_in[2])
{
    const bam1_core_t *core = &record->core;
    const size_t name_size = (size_t)(core->l_qname - core->l_extranul);
    const size_t run_count = stand_in ? 2 : core->n_cigar;
    char *start = out;
    out = put_word(out + sizeof(uint32_t), (size_t)core->tid);
    out = put_word(out, (size_t)core->pos);
    out = put_word(out, (size_t)core->bin << 16 | (size_t)core->qual << 8 | name_size);
    out = put_word(out, (size_t)core->flag << 16 | run_count);
    out = put_word(out, (size_t)core->l_qseq);
    out = put_word(put_word(out, (size_t)core->mtid), (size_t)core->mpos);
    out = put_word(out, (size_t)core->isize);
    out = mempcpy(out, bam_get_qname(record), name_size);
    for (size_t i = 0; i < run_count; i++)
        out = put_word(out, stand_in ? stand_in[i] : bam_get_cigar(record)[i]);
    const uint8_t *rest = bam_get_seq(record);
    out = mempcpy(out, rest, (size_t)(record->data + record->l_data - rest));
    if (stand_in) {
        out = put_word(stpcpy(out, "CGBI"), core->n_cigar);
        for (size_t i = 0; i < core->n_cigar; i++)
            out = put_word(out, bam_get_cigar(record)[i]);
    }
    put_word(start, (size_t)(out - start) - sizeof(uint32_t));
    return out;
}

static adiag_status add_bam_row(const alignment_report *report, const report_row *row,
                                report_page *page, adiag_error *error)
{
    TRY(make_record(report, row, page, error));
    const bam1_t *record = page->record;
    const bool overlong = record->core.n_cigar > BAM_MAX_RUNS;
    const uint32_t letters = (uint32_t)record->core.l_qseq;
    const uint32_t span = overlong ? (uint32_t)(bam_endpos(record) - record->core.pos) : 0;
    if (overlong && MAX(letters, span) > MAX_RUN)
        return FAIL(error, ADIAG_ERROR_LIMIT, "the alignment of %s is too long for BAM; use SAM",
                    row->query.name);
    const uint32_t stand_in[] = {bam_cigar_gen(letters, BAM_CSOFT_CLIP),
                                 bam_cigar_gen(span, BAM_CREF_SKIP)};
    char *out = byte_buffer_room(&page->text, (size_t)record->l_data + ROW_FIXED_ROOM);
    if (!out)
        return OUT_OF_MEMORY(error);
    text_commit(&page->text, put_bam_record(out, record, overlong ? stand_in : NULL));
    return ADIAG_OK;
}

const report_format sam_report = {.name = "sam",
                                  .maps_reads = true,
                                  .targets = add_targets,
                                  .begin = write_header,
                                  .row = add_sam_row,
                                  .free = free_header};

const report_format bam_report = {.name = "bam",
                                  .maps_reads = true,
                                  .targets = add_targets,
                                  .begin = write_header,
                                  .row = add_bam_row,
                                  .free = free_header};
