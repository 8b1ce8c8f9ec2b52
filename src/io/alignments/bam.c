/* BAM: the header and records of sam.h in binary. report.c compresses them. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/sam.h"

#include <htslib/hts_endian.h>
#include <stdlib.h>

enum { BAM_MAX_RUNS = 65535 };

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

adiag_status write_bam_header(alignment_report *report, adiag_error *error)
{
    const char *text;
    TRY(finish_sam_header(report, &text, error));
    if (strlen(text) > INT32_MAX)
        return FAIL(error, ADIAG_ERROR_LIMIT, "a BAM header cannot list so many targets");
    char *bytes = malloc(2 * strlen(text)); /* a target takes less room than its @SQ line */
    if (!bytes)
        return OUT_OF_MEMORY(error);
    const char *end = put_bam_header(bytes, report->state, text);
    const adiag_status status = report_write(report, bytes, (size_t)(end - bytes), error);
    free(bytes);
    return status;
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

adiag_status encode_bam(bam1_t *record, double score, report_page *page, adiag_error *error)
{
    if (score != trunc(score) && bam_aux_update_float(record, "ZS", (float)score) != 0)
        return OUT_OF_MEMORY(error);
    const bool overlong = record->core.n_cigar > BAM_MAX_RUNS;
    const uint32_t letters = (uint32_t)record->core.l_qseq;
    const uint32_t span = overlong ? (uint32_t)(bam_endpos(record) - record->core.pos) : 0;
    if (overlong && MAX(letters, span) > SAM_MAX_RUN)
        return FAIL(error, ADIAG_ERROR_LIMIT, "the alignment of %s is too long for BAM; use SAM",
                    bam_get_qname(record));
    const uint32_t stand_in[] = {bam_cigar_gen(letters, BAM_CSOFT_CLIP),
                                 bam_cigar_gen(span, BAM_CREF_SKIP)};
    char *out = byte_buffer_room(&page->text, (size_t)record->l_data + ROW_FIXED_ROOM);
    if (!out)
        return OUT_OF_MEMORY(error);
    text_commit(&page->text, put_bam_record(out, record, overlong ? stand_in : NULL));
    return ADIAG_OK;
}
