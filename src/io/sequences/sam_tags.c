/* The tags that reads from SAM or BAM keep for a new alignment. */
#define HTS_ALLOW_UNALIGNED 0 /* a tag's numbers lie at any address */
#include "io/sequences/parser.h"

#include <errno.h>
#include <htslib/sam.h>

enum { AT_TYPE = 2, AT_VALUE = 3 }; /* in BAM's encoding, after the two letters of the name */

/* Tags with their type in SAM, or '*' for any. Programs give X, Y, Z and lower-case names their own
 * meanings, and the type tells them apart: XM:i is an aligner's count, XM:Z is Drop-seq's barcode.
 */
static const char old_alignment_tags[] =
    /* the specification's */
    "AM*AS*BQ*CC*CG*CM*CP*H0*H1*H2*HI*IH*MC*MD*MQ*NH*NM*OA*OC*OP*PG*PQ*PT*SA*SM*TS*UQ*"
    "BD*BI*E2*OQ*U2*"                         /* a value for each base, in the old strand's order */
    "X0iX1iXAZXGiXMiXNiXOiXSiXSAXTAYSiYTZZS*" /* BWA, Bowtie 2, HISAT2, antidiag */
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

static void warn_malformed(parser *self)
{
    if (parser_is_first(self, WARNED_TAG))
        scanner_warn(&self->in, 0, "%.100s has a malformed tag; such tags are left out",
                     record_name(self));
}

void keep_bam_tags(parser *self, bool clipped)
{
    const bool whole = !clipped && self->record.match == REGION_WHOLE;
    const uint8_t *end = self->bam->data + self->bam->l_data;
    for (const uint8_t *tag = bam_get_aux(self->bam), *next; tag < end; tag = next) {
        kstring_t *spelled = ks_clear(&self->sam_line);
        errno = 0;
        next = end - tag > AT_VALUE
                   ? sam_format_aux1(tag, tag[AT_TYPE], tag + AT_VALUE, end, spelled)
                   : NULL;
        must(errno != ENOMEM);
        if (!next || !is_valid(spelled)) {
            warn_malformed(self);
            return;
        }
        if (!is_listed(old_alignment_tags, spelled->s) &&
            (whole || !is_listed(MODIFICATION_TAGS, spelled->s)))
            byte_buffer_append(&self->block->storage.tags, tag, (size_t)(next - tag));
    }
}

/* htslib parses whole lines only, so each tag gets an empty read to stand behind. */
static void keep_sam_tag(parser *self, const char *tag, size_t size, bool clipped)
{
    kstring_t *line = ks_clear(&self->sam_line);
    must(kputs("*\t4\t*\t0\t0\t*\t*\t0\t0\t*\t*\t", line) >= 0 && kputsn(tag, size, line) >= 0);
    if (size < strlen("XX:Z:") || tag[2] != ':' || tag[4] != ':' ||
        sam_parse1(line, self->sam_header, self->bam) < 0)
        warn_malformed(self);
    else
        keep_bam_tags(self, clipped);
}

void keep_sam_tags(parser *self, const char *tags, const char *end, bool clipped)
{
    if (!self->sam_header) {
        self->sam_header = must_have(sam_hdr_init());
        self->bam = must_have(bam_init1());
    }
    for (const char *stop; tags < end; tags = stop + 1) {
        stop = memchr(tags, '\t', (size_t)(end - tags));
        stop = stop ? stop : end;
        if (skip_blanks(tags) < stop)
            keep_sam_tag(self, tags, (size_t)(stop - tags), clipped);
    }
}
