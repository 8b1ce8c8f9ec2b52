#define HTS_ALLOW_UNALIGNED 0 /* a tag's numbers lie at any address */
#include "io/sequences/sam_keeper.h"

#include "base/status.h"
#include "io/sequences/letters.h"

#include <errno.h>
#include <htslib/sam.h>
#include <stdlib.h>

enum { AT_TYPE = 2, AT_VALUE = 3 }; /* in BAM's encoding, after the two letters of the name */

void sam_keeper_free(sam_keeper *self)
{
    free(self->read_groups.bytes);
    ks_free(&self->line);
    sam_hdr_destroy(self->header);
}

adiag_status keep_read_groups(sam_keeper *self, const char *lines, size_t size, adiag_error *error)
{
    const char *end = lines + strnlen(lines, size);
    for (const char *stop; lines < end && !self->has_header; lines = stop + 1) {
        stop = memchr(lines, '\n', (size_t)(end - lines));
        stop = stop ? stop : end;
        if (stop - lines < 4 || memcmp(lines, "@RG\t", 4) != 0)
            continue;
        if (!byte_buffer_append(&self->read_groups, lines, (size_t)(stop - lines)) ||
            !byte_buffer_append(&self->read_groups, "\n", sizeof "\n"))
            return OUT_OF_MEMORY(error);
        self->read_groups.size--;
    }
    return ADIAG_OK;
}

/* Tags with their type in SAM, or '*' for any. Programs give X, Y, Z and lower-case names their own
 * meanings, and the type tells them apart: XM:i is an aligner's count, XM:Z is Drop-seq's barcode.
 */
static const char old_alignment_tags[] =
    "AM*AS*BQ*CC*CG*CM*CP*H0*H1*H2*HI*IH*MC*MD*MQ*NH*NM*OA*OC*OP*PG*PQ*PT*SA*SM*TS*UQ*" /* standard
                                                                                         */
    "BD*BI*E2*OQ*U2*" /* a value for each base, in the old strand's order */
    "X0iX1iXAZXGiXMiXNiXOiXSiXSAXTAYSiYTZZSiZSf" /* BWA, Bowtie 2, HISAT2, antidiag */
    "cgZcmicsZctZdefdvfmsinnirlis1is2itpAtsAzdi" /* minimap2, samtools fixmate */
    "jIBjMBnMi";                                 /* STAR */

/* `tag` is in SAM's spelling, such as NM:i:0. */
static bool is_listed(const char *list, const char *tag)
{
    for (; *list; list += 3)
        if (list[0] == tag[0] && list[1] == tag[1] && (list[2] == '*' || list[2] == tag[3]))
            return true;
    return false;
}

static bool is_valid(const kstring_t *tag)
{
    bool valid = is_letter(tag->s[0]) && (is_letter(tag->s[1]) || is_digit(tag->s[1]));
    for (size_t i = 0; i < tag->l; i++)
        valid &= (uint8_t)tag->s[i] >= ' ';
    return valid;
}

static adiag_status warn_malformed(parser *self)
{
    if (parser_is_first(self, WARNED_TAG))
        parser_warn(self, "%s: %.100s has a malformed tag; such tags are left out", self->text.name,
                    record_name(self));
    return ADIAG_OK;
}

adiag_status keep_bam_tags(parser *self, const bam1_t *record, bool clipped, adiag_error *error)
{
    const bool whole = !clipped && self->match == REGION_WHOLE;
    const uint8_t *end = record->data + record->l_data;
    for (const uint8_t *tag = bam_get_aux(record), *next; tag < end; tag = next) {
        kstring_t *spelled = ks_clear(&self->keeper->line);
        errno = 0;
        next = end - tag > AT_VALUE
                   ? sam_format_aux1(tag, tag[AT_TYPE], tag + AT_VALUE, end, spelled)
                   : NULL;
        if (errno == ENOMEM)
            return OUT_OF_MEMORY(error);
        if (!next || !is_valid(spelled))
            return warn_malformed(self);
        if (!is_listed(old_alignment_tags, spelled->s) &&
            (whole || !is_listed(MODIFICATION_TAGS, spelled->s)) &&
            !byte_buffer_append(&self->block->storage.tags, tag, (size_t)(next - tag)))
            return OUT_OF_MEMORY(error);
    }
    return ADIAG_OK;
}

/* htslib parses whole lines only, so each tag gets an empty read to stand behind. */
static adiag_status keep_sam_tag(parser *self, const char *tag, size_t size, bool clipped,
                                 adiag_error *error)
{
    kstring_t *line = ks_clear(&self->keeper->line);
    if (kputs("*\t4\t*\t0\t0\t*\t*\t0\t0\t*\t*\t", line) < 0 || kputsn(tag, size, line) < 0)
        return OUT_OF_MEMORY(error);
    if (size < strlen("XX:Z:") || tag[2] != ':' || tag[4] != ':' ||
        sam_parse1(line, self->keeper->header, self->bam) < 0)
        return warn_malformed(self);
    return keep_bam_tags(self, self->bam, clipped, error);
}

adiag_status keep_sam_tags(parser *self, const char *tags, size_t size, bool clipped,
                           adiag_error *error)
{
    sam_keeper *keeper = self->keeper;
    if ((!keeper->header && !(keeper->header = sam_hdr_init())) ||
        (!self->bam && !(self->bam = bam_init1())))
        return OUT_OF_MEMORY(error);
    for (const char *end = tags + size, *stop; tags < end; tags = stop + 1) {
        stop = memchr(tags, '\t', (size_t)(end - tags));
        stop = stop ? stop : end;
        if (skip_blanks(tags) < stop)
            TRY(keep_sam_tag(self, tags, (size_t)(stop - tags), clipped, error));
    }
    return ADIAG_OK;
}
