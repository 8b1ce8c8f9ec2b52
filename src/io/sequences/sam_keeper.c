#include "io/sequences/sam_keeper.h"

#include "base/status.h"
#include "io/sequences/letters.h"

#define HTS_ALLOW_UNALIGNED 0 /* a tag's numbers lie at any address */
#include <htslib/hts_endian.h>
#include <htslib/sam.h>
#include <stdlib.h>

enum { AT_TYPE = 2, AT_VALUE = 3 }; /* in BAM's encoding, after the two letters of the name */

void sam_keeper_free(sam_keeper *self)
{
    free(self->read_groups.bytes);
    free(self->line.bytes);
    sam_hdr_destroy(self->header);
    bam_destroy1(self->record);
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
    "AM*AS*BQ*CC*CG*CM*CP*H0*H1*H2*HI*IH*MC*MD*MQ*NH*NM*OA*OC*OP*PQ*PT*SA*SM*TS*UQ*" /* standard */
    "BD*BI*E2*OQ*U2*" /* a value for each base, in the old strand's order */
    "X0iX1iXAZXGiXMiXNiXOiXSiXSAXTAYSiYTZZSiZSf" /* BWA, Bowtie 2, HISAT2, antidiag */
    "cgZcmicsZctZdefdvfmsinnirlis1is2itpAtsAzdi" /* minimap2, samtools fixmate */
    "jIBjMBnMi";                                 /* STAR */

static bool is_listed(const char *list, const char *tag)
{
    const char type = (char)(strchr("cCsSI", tag[AT_TYPE]) ? 'i' : tag[AT_TYPE]);
    for (; *list; list += 3)
        if (list[0] == tag[0] && list[1] == tag[1] && (list[2] == '*' || list[2] == type))
            return true;
    return false;
}

static size_t number_size(char type)
{
    static const char types[] = "cCsSiIf";
    static const uint8_t sizes[sizeof types] = {1, 1, 2, 2, 4, 4, 4, 0};
    return sizes[strchrnul(types, type) - types];
}

/* The size of a value, or 0 if it is malformed. It may be more than is `left`. */
static size_t value_size(char type, const char *value, size_t left)
{
    enum { ARRAY_HEAD = 5 }; /* the type and the count of its numbers */
    switch (type) {
    case 'A':
        return *value > ' ' && *value <= '~';
    case 'Z':
    case 'H': {
        size_t length = 0;
        while (length < left && (uint8_t)value[length] >= ' ')
            length++;
        return length < left && !value[length] ? length + 1 : 0;
    }
    case 'B':
        if (left < ARRAY_HEAD || !number_size(*value))
            return 0;
        return ARRAY_HEAD + number_size(*value) * le_to_u32((const uint8_t *)value + 1);
    default:
        return type == 'd' ? sizeof(double) : number_size(type);
    }
}

static void warn_malformed(parser *self)
{
    if (parser_is_first(self, WARNED_TAG))
        parser_warn(self, "%s: %.100s has a malformed tag; such tags are left out", self->text.name,
                    record_name(self));
}

adiag_status keep_bam_tags(parser *self, const char *tags, size_t size, bool whole,
                           adiag_error *error)
{
    while (size > 0) {
        const bool named =
            size > AT_VALUE && is_letter(tags[0]) && (is_letter(tags[1]) || is_digit(tags[1]));
        const size_t value =
            named ? value_size(tags[AT_TYPE], tags + AT_VALUE, size - AT_VALUE) : 0;
        if (!value || value > size - AT_VALUE) {
            warn_malformed(self);
            break;
        }
        if (!is_listed(old_alignment_tags, tags) &&
            (whole || !is_listed(MODIFICATION_TAGS, tags)) &&
            !byte_buffer_append(&self->block->storage.tags, tags, AT_VALUE + value))
            return OUT_OF_MEMORY(error);
        tags += AT_VALUE + value;
        size -= AT_VALUE + value;
    }
    return ADIAG_OK;
}

/* htslib parses whole lines only, so each tag gets an empty read to stand behind. */
static adiag_status keep_sam_tag(parser *self, const char *tag, size_t size, bool whole,
                                 adiag_error *error)
{
    static const char empty_read[] = "*\t4\t*\t0\t0\t*\t*\t0\t0\t*\t*\t";
    sam_keeper *keeper = self->keeper;
    keeper->line.size = 0;
    if (!byte_buffer_append(&keeper->line, empty_read, strlen(empty_read)) ||
        !byte_buffer_append(&keeper->line, tag, size) || !byte_buffer_append(&keeper->line, "", 1))
        return OUT_OF_MEMORY(error);
    kstring_t line = {keeper->line.size - 1, keeper->line.capacity, keeper->line.bytes};
    if (size < strlen("XX:Z:") || tag[2] != ':' || tag[4] != ':' ||
        sam_parse1(&line, keeper->header, keeper->record) < 0) {
        warn_malformed(self);
        return ADIAG_OK;
    }
    const uint8_t *encoded = bam_get_aux(keeper->record),
                  *end = keeper->record->data + keeper->record->l_data;
    return keep_bam_tags(self, (const char *)encoded, (size_t)(end - encoded), whole, error);
}

adiag_status keep_sam_tags(parser *self, const char *tags, size_t size, bool whole,
                           adiag_error *error)
{
    sam_keeper *keeper = self->keeper;
    if ((!keeper->header && !(keeper->header = sam_hdr_init())) ||
        (!keeper->record && !(keeper->record = bam_init1())))
        return OUT_OF_MEMORY(error);
    for (const char *end = tags + size, *stop; tags < end; tags = stop + 1) {
        stop = memchr(tags, '\t', (size_t)(end - tags));
        stop = stop ? stop : end;
        if (skip_blanks(tags) < stop)
            TRY(keep_sam_tag(self, tags, (size_t)(stop - tags), whole, error));
    }
    return ADIAG_OK;
}
