/* A row as records of SAM or BAM: their flags, clipped CIGAR, letters and tags. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/sam.h"

#include <stdatomic.h>

enum { MAX_QUERY_NAME = 254 };
enum { MAX_RUN_PARTS = ADIAG_MAX_LENGTH / SAM_MAX_RUN + 1, QUALITY_ZERO = '!' };

/* The letters of the query that a record holds, on their forward strand. */
typedef struct held_letters {
    size_t start, end;
} held_letters;

/* ---- The fields ---- */

/* Queries pass by and are gone, so their names are changed in a way that keeps them apart. NULL
 * if the name is too long. */
static const char *mend_query_name(const alignment_report *report, const char *name,
                                   byte_buffer *room)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const size_t given = strlen(name);
    char *mended = byte_buffer_room(room, NAME_GROWTH * given + 1);
    const size_t length = (size_t)(put_percent_encoded(mended, name, "@") - mended);
    mended[length] = '\0';
    if (length > MAX_QUERY_NAME)
        return NULL;
    if (length > given && !atomic_flag_test_and_set(&warned))
        report_warn(
            report,
            "SAM cannot hold the query name '%s', so it and its like are percent-encoded: '%s'",
            name, mended);
    return mended;
}

static uint32_t *put_run(uint32_t *out, size_t length, uint32_t op)
{
    for (size_t part; length > 0; length -= part) {
        part = MIN(length, SAM_MAX_RUN);
        *out++ = bam_cigar_gen((uint32_t)part, op);
    }
    return out;
}

/* What is not held is clipped hard, the letters outside a region among it. */
static uint32_t *put_runs(uint32_t *out, const report_row *row, held_letters held)
{
    const adiag_alignment *found = row->alignment;
    const row_side *query = &row->query;
    const size_t hard[] = {query->offset + held.start, query->length - query->offset - held.end};
    const size_t soft[] = {found->query_start - held.start, held.end - found->query_end};
    out = put_run(out, hard[found->reverse], BAM_CHARD_CLIP);
    out = put_run(out, soft[found->reverse], BAM_CSOFT_CLIP);
    for (size_t i = 0; i < found->cigar_length; i++)
        out = put_run(out, found->cigar[i].length,
                      (uint32_t)bam_cigar_table[(unsigned char)found->cigar[i].op]);
    out = put_run(out, soft[!found->reverse], BAM_CSOFT_CLIP);
    return put_run(out, hard[!found->reverse], BAM_CHARD_CLIP);
}

static const char *put_qualities(char *out, const row_side *query, held_letters held, bool reverse)
{
    const char *qualities = query->block->qualities[query->index];
    for (size_t i = 0; qualities && i < held.end - held.start; i++)
        out[i] = (char)(qualities[reverse ? held.end - 1 - i : held.start + i] - QUALITY_ZERO);
    return qualities ? out : NULL;
}

/* The flags and tags of a read that came from SAM or BAM. */
static read_fields fields_of(const row_side *query)
{
    return query->block->sam ? query->block->sam[query->index] : (read_fields){0};
}

/* A supplementary record holds only its aligned letters, or a genome in many parts would be
 * written as many times. */
static bool set_fields(const alignment_report *report, const report_row *row, adiag_role role,
                       const char *name, report_page *page)
{
    static const uint16_t role_flags[] = {
        [ADIAG_ROLE_SECONDARY] = BAM_FSECONDARY, [ADIAG_ROLE_SUPPLEMENTARY] = BAM_FSUPPLEMENTARY};
    const adiag_alignment *found = row->alignment;
    const held_letters held = found && role == ADIAG_ROLE_SUPPLEMENTARY
                                  ? (held_letters){found->query_start, found->query_end}
                                  : (held_letters){0, row->query.sequence.length};
    const size_t length = held.end - held.start;
    const size_t most_runs = found ? found->cigar_length + 4 * MAX_RUN_PARTS : 0;
    uint32_t *runs =
        (void *)byte_buffer_room(&page->scratch, most_runs * sizeof *runs + 2 * length);
    char *room = (char *)(runs + most_runs);
    const bool reverse = found && found->reverse;
    const char *letters = length ? unmasked(&row->query).letters + held.start : "";
    if (reverse) {
        adiag_reverse_complement(letters, length, room);
        letters = room;
    }
    const char *qualities = put_qualities(room + length, &row->query, held, reverse);
    const read_fields kept = fields_of(&row->query);
    if (!found)
        return bam_set1(page->sam.record, strlen(name), name, kept.flags | BAM_FUNMAP, -1, -1, 0, 0,
                        NULL, -1, -1, 0, length, letters, qualities, kept.tags_size) >= 0;
    const int flags = kept.flags | role_flags[role] | (reverse ? BAM_FREVERSE : 0);
    return bam_set1(page->sam.record, strlen(name), name, (uint16_t)flags,
                    report->references.at[row->target.number],
                    (hts_pos_t)target_span(row).first - 1, row_mapq(report, row),
                    (size_t)(put_runs(runs, row, held) - runs), runs, -1, -1, 0, length, letters,
                    qualities, kept.tags_size) >= 0;
}

/* ---- The tags ---- */

/* Into the room that set_fields left. Base modifications are counted along the read as it was
 * sequenced, so they hold on either strand, but not once letters are clipped hard. */
static void keep_tags(const row_side *query, bam1_t *record)
{
    const read_fields kept = fields_of(query);
    if (kept.tags_size == 0)
        return;
    memcpy(record->data + record->l_data, kept.tags, kept.tags_size);
    record->l_data += (int)kept.tags_size;
    const bool clipped = (size_t)record->core.l_qseq < query->length;
    for (const char *name = MODIFICATION_TAGS; clipped && *name; name += strlen("MM*")) {
        uint8_t *tag = bam_aux_get(record, name);
        if (tag)
            bam_aux_del(record, tag);
    }
}

/* The MD tag: the target's letters where the query differs. */
static const char *spell_differences(char *text, const report_row *row)
{
    char *out = text;
    const char *target = unmasked(&row->target).letters + row->alignment->target_start;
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
    *put_count(out, same) = '\0';
    return text;
}

static bool add_alignment_tags(const alignment_report *report, const row_record *record,
                               double score, report_page *page)
{
    const adiag_alignment *found = record->row.alignment;
    const adiag_columns counts = adiag_count_columns(found);
    const size_t edits = counts.all - counts.matches;
    char *room = byte_buffer_room(&page->scratch, cigar_room(found) + 2 * edits + ROW_FIXED_ROOM);
    bam1_t *made = page->sam.record;
    const bool has_others =
        record->role != ADIAG_ROLE_SECONDARY && (record->is_half || record->row.part_count > 1);
    return bam_aux_update_int(made, "AS", llround(score)) == 0 &&
           bam_aux_update_int(made, "NM", (int64_t)edits) == 0 &&
           bam_aux_update_str(made, "MD", -1, spell_differences(room, &record->row)) == 0 &&
           (!has_others ||
            bam_aux_update_str(made, "SA", -1, list_other_parts(report, record, page)) == 0) &&
           (!report->format->binary || score == trunc(score) ||
            bam_aux_update_float(made, "ZS", (float)score) == 0);
}

/* ---- Records ---- */

/* Among paired reads it is kept in the page, and otherwise encoded. */
static adiag_status add_record(const alignment_report *report, const row_record *record,
                               report_page *page, adiag_error *error)
{
    const report_row *row = &record->row;
    const char *name = mend_query_name(report, row->query.name, &page->sam.name);
    if (!name)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "SAM cannot hold the query name '%.40s...' because it is over %d characters; "
                    "rename it or choose another format",
                    row->query.name, MAX_QUERY_NAME);
    /* An alignment that is whole keeps its score, even if its letters were unmasked. */
    const double score =
        !row->alignment ? 0 : (record->is_half ? row : record->whole)->alignment->score;
    if (!page->sam.record)
        page->sam.record = must_have(bam_init1());
    bam1_t *made = page->sam.record;
    const bool set = set_fields(report, row, record->role, name, page);
    if (set)
        keep_tags(&row->query, made);
    if (!set || (row->alignment && !add_alignment_tags(report, record, score, page)))
        return FAIL(error, ADIAG_ERROR_MEMORY,
                    "out of memory for the SAM record of %s, or it is over 2 GiB", name);
    if (report->format->binary && made->core.n_cigar > BAM_MAX_RUNS &&
        MAX(made->core.l_qseq, bam_endpos(made) - made->core.pos) > SAM_MAX_RUN)
        return FAIL(error, ADIAG_ERROR_LIMIT, "the alignment of %s is too long for BAM; use SAM",
                    name);
    if (row->query.block->has_mates)
        keep_record(made, score, row->query.number, page);
    else
        encode_record(report, made, score, page);
    return ADIAG_OK;
}

void add_sam_record(const alignment_report *report, const row_record *record, report_page *page)
{
    if (page->status == ADIAG_OK)
        page->status = add_record(report, record, page, &page->error);
}
