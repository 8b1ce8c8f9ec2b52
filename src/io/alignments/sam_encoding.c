/* The header and the records as SAM's text or as BAM's bytes, which report.c then compresses. */
#include "base/printable.h"
#include "io/alignments/sam.h"

#include <htslib/hts_endian.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a CIGAR is copied as it is");

static char *put_word(char *out, size_t value)
{
    u32_to_le((uint32_t)value, (uint8_t *)out);
    return out + sizeof(uint32_t);
}

static char *put_sized(char *out, const char *bytes, size_t size)
{
    return mempcpy(put_word(out, size), bytes, size);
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

void write_sam_header(alignment_report *report)
{
    sam_hdr_t *header = report->header;
    byte_buffer *bytes = &report->own_page.text;
    if (*report->read_groups && sam_hdr_add_lines(header, report->read_groups, 0) != 0)
        report->out->quit(ADIAG_ERROR_FORMAT,
                          "an @RG line of the queries is malformed, or has no ID");
    must(sam_hdr_add_line(header, "PG", "ID", "antidiag", "PN", "antidiag", "VN", adiag_version(),
                          "CL", join_command_line(report->command_line, &report->own_page.scratch),
                          NULL) == 0);
    const char *text = sam_hdr_str(header);
    must(text != NULL);
    if (!report->format->binary) {
        byte_buffer_append(bytes, text, strlen(text));
        return;
    }
    if (strlen(text) > INT32_MAX)
        report->out->quit(ADIAG_ERROR_LIMIT, "a BAM header cannot list so many targets");
    char *out = byte_buffer_room(bytes, 2 * strlen(text)); /* a target is shorter than its line */
    out = put_sized(stpcpy(out, "BAM\1"), text, strlen(text));
    out = put_word(out, (size_t)sam_hdr_nref(header));
    for (int target = 0; target < sam_hdr_nref(header); target++) {
        const char *name = sam_hdr_tid2name(header, target);
        out = put_sized(out, name, strlen(name) + 1);
        out = put_word(out, (size_t)sam_hdr_tid2len(header, target));
    }
    text_commit(bytes, out);
}

/* bam_write1 needs a file, so the record is laid out here, as in section 4.2 of the specification.
 * A CIGAR too long for its field goes into the CG tag, and a stand-in takes its place. */
static char *put_bam_record(char *out, const bam1_t *record)
{
    const bam1_core_t *core = &record->core;
    const size_t name_size = (size_t)(core->l_qname - core->l_extranul);
    const bool overlong = core->n_cigar > BAM_MAX_RUNS;
    const uint32_t *runs = bam_get_cigar(record);
    char *start = out;
    out = put_word(out + sizeof(uint32_t), (size_t)core->tid);
    out = put_word(out, (size_t)core->pos);
    out = put_word(out, (size_t)core->bin << 16 | (size_t)core->qual << 8 | name_size);
    out = put_word(out, (size_t)core->flag << 16 | (overlong ? 2 : core->n_cigar));
    out = put_word(out, (size_t)core->l_qseq);
    out = put_word(put_word(out, (size_t)core->mtid), (size_t)core->mpos);
    out = put_word(out, (size_t)core->isize);
    out = mempcpy(out, bam_get_qname(record), name_size);
    if (overlong) {
        out = put_word(out, bam_cigar_gen((size_t)core->l_qseq, BAM_CSOFT_CLIP));
        out = put_word(out, bam_cigar_gen((size_t)(bam_endpos(record) - core->pos), BAM_CREF_SKIP));
    } else {
        out = mempcpy(out, runs, core->n_cigar * sizeof *runs);
    }
    const uint8_t *rest = bam_get_seq(record);
    out = mempcpy(out, rest, (size_t)(record->data + record->l_data - rest));
    if (overlong)
        out = mempcpy(put_word(stpcpy(out, "CGBI"), core->n_cigar), runs,
                      core->n_cigar * sizeof *runs);
    put_word(start, (size_t)(out - start) - sizeof(uint32_t));
    return out;
}

void encode_record(const alignment_report *report, const bam1_t *record, double score,
                   report_page *page)
{
    if (report->format->binary) {
        char *out = byte_buffer_room(&page->text, (size_t)record->l_data + ROW_FIXED_ROOM);
        text_commit(&page->text, put_bam_record(out, record));
        return;
    }
    kstring_t *line = &page->sam.line;
    must(sam_format1(report->header, record, line) >= 0);
    char *out = mempcpy(byte_buffer_room(&page->text, line->l + ROW_FIXED_ROOM), line->s, line->l);
    out = put_exact_score_tag(out, score); /* htslib would print only six digits of it */
    text_commit(&page->text, put_char(out, '\n'));
}
