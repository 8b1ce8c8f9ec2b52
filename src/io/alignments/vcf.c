/* VCF: a record for each difference between a query and its target. Tools need records in order
 * of position, so they are held in a compact form and sorted at the end.
 *
 * An allele may not be empty. An insertion or deletion therefore takes in the target's letter
 * before it, or at the first letter the one after it. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/coverage_check.h"
#include "io/alignments/sam.h"

#include <stdlib.h>

/* What a record is sorted by, and where the rest of it lies. */
typedef struct vcf_key {
    uint32_t contig, position;
    size_t details; /* in `held` */
} vcf_key;

/* Followed by REF, a tab, ALT and a terminator. */
typedef struct vcf_details {
    size_t query_name; /* in `held` */
    uint32_t query_position;
    bool reverse;
} vcf_details;

typedef struct vcf_file {
    sam_hdr_t *contigs;
    byte_buffer keys;         /* an array of vcf_key, which grows without a second copy */
    byte_buffer held;         /* the name of each query that has records, then their details */
    size_t query, query_name; /* of the last record: its number, and where its name is */
    byte_buffer allele;       /* the ALT of the open record */
    byte_buffer line;         /* the one being written */
    coverage_check coverage;
} vcf_file;

/* The differences of one alignment. A record stays open until the next shows that they share no
 * letter. */
typedef struct variant_caller {
    vcf_file *file;
    const report_row *row;
    adiag_sequence target;
    bool open;
    size_t start, end; /* the open record's REF */
    size_t query_position;
    adiag_status status;
    adiag_error *error;
} variant_caller;

/* ---- Records ---- */

/* Percent-encodes what has a meaning in INFO, and what is not printable ASCII. */
static char *put_info_text(char *out, const char *text)
{
    for (; *text; text++)
        if (*text < '!' || *text > '~' || strchr("%,;=", *text))
            out += sprintf(out, "%%%02X", (unsigned char)*text);
        else
            *out++ = *text;
    return out;
}

static bool hold_query_name(vcf_file *file, const row_side *query)
{
    if (file->keys.size > 0 && file->query == query->number)
        return true;
    char *out = byte_buffer_room(&file->held, NAME_GROWTH * strlen(query->name) + 1);
    if (!out)
        return false;
    file->query = query->number;
    file->query_name = file->held.size;
    text_commit(&file->held, put_char(put_info_text(out, query->name), '\0'));
    return true;
}

static adiag_status close_record(variant_caller *self)
{
    if (!self->open)
        return ADIAG_OK;
    self->open = false;
    vcf_file *file = self->file;
    const report_row *row = self->row;
    const size_t reference = self->end - self->start;
    const char *letters = self->target.letters + self->start;
    if (reference == file->allele.size && memcmp(letters, file->allele.bytes, reference) == 0)
        return ADIAG_OK; /* gaps that only a masked target made worth opening */
    const size_t size = sizeof(vcf_details) + reference + file->allele.size + sizeof "\t";
    char *out = hold_query_name(file, &row->query) ? byte_buffer_room(&file->held, size) : NULL;
    const vcf_key key = {(uint32_t)sam_hdr_name2tid(file->contigs, row->target.name),
                         (uint32_t)(row->target.offset + self->start + 1), file->held.size};
    if (!out || !byte_buffer_append(&file->keys, &key, sizeof key))
        return OUT_OF_MEMORY(self->error);
    const vcf_details details = {file->query_name,
                                 (uint32_t)(row->query.offset + self->query_position),
                                 row->alignment->reverse};
    out = mempcpy(mempcpy(out, &details, sizeof details), letters, reference);
    out = mempcpy(put_char(out, '\t'), file->allele.bytes, file->allele.size);
    text_commit(&file->held, put_char(out, '\0'));
    return ADIAG_OK;
}

/* VCF has no ambiguity code but N. */
static char *put_query_letters(char *out, const report_row *row, const adiag_difference *change)
{
    const size_t count = change->query_end - change->query_start;
    for (size_t i = 0; i < count; i++) {
        const char letter = row->query.sequence.letters[change->query_start + i];
        out[i] = (char)(strchr("ACGT", letter) ? letter : 'N');
    }
    if (row->alignment->reverse)
        adiag_reverse_complement(out, count, out);
    return out + count;
}

static adiag_status add_difference(variant_caller *self, const adiag_difference *change)
{
    byte_buffer *allele = &self->file->allele;
    const size_t inserted = change->query_end - change->query_start;
    const bool indel = inserted == 0 || change->target_start == change->target_end;
    const bool joins = self->open && indel && change->target_start == self->end;
    const bool before = indel && !joins && change->target_start > 0;
    const bool after = indel && change->target_start == 0;
    if (after && change->target_end == self->target.length)
        return FAIL(self->error, ADIAG_ERROR_INPUT,
                    "VCF cannot hold the alignment of '%.150s' to '%.150s', which is all one gap; "
                    "choose another format",
                    self->row->query.name, self->row->target.name);
    if (!joins) {
        TRY(close_record(self));
        self->open = true;
        self->start = change->target_start - before;
        self->query_position = SIZE_MAX;
        allele->size = 0;
    }
    char *out = byte_buffer_room(allele, inserted + 1);
    if (!out)
        return OUT_OF_MEMORY(self->error);
    out = put_query_letters(before ? put_char(out, self->target.letters[self->start]) : out,
                            self->row, change);
    text_commit(allele, after ? put_char(out, self->target.letters[change->target_end]) : out);
    self->end = change->target_end + after;
    self->query_position = MIN(self->query_position, change->query_start + (inserted > 0));
    return ADIAG_OK;
}

static bool visit_difference(void *user, const adiag_difference *change)
{
    variant_caller *self = user;
    self->status = add_difference(self, change);
    return self->status == ADIAG_OK;
}

static adiag_status gather(alignment_report *report, const report_row *row, adiag_error *error)
{
    note_coverage(&((vcf_file *)report->state)->coverage, row);
    if (!row->alignment)
        return ADIAG_OK;
    variant_caller self = {
        .file = report->state, .row = row, .target = unmasked(&row->target), .error = error};
    if (!adiag_visit_differences(row->alignment, &row->query.sequence, &self.target,
                                 visit_difference, &self))
        return self.status;
    return close_record(&self);
}

/* ---- The file ---- */

static adiag_status add_targets(alignment_report *report, const sequence_block *targets,
                                adiag_error *error)
{
    if (!report->state)
        report->state = allocate_zeroed(1, sizeof(vcf_file), error);
    vcf_file *file = report->state;
    return file ? add_references(&file->contigs, "VCF", targets, error) : ADIAG_ERROR_MEMORY;
}

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    const sam_hdr_t *contigs = ((const vcf_file *)report->state)->contigs;
    TRY(report_print(report, error, "##fileformat=VCFv4.2\n##source=antidiag %s\n",
                     adiag_version()));
    for (int i = 0; i < sam_hdr_nref(contigs); i++)
        TRY(report_print(report, error, "##contig=<ID=%s,length=%zu>\n",
                         sam_hdr_tid2name(contigs, i), (size_t)sam_hdr_tid2len(contigs, i)));
    return report_print(
        report, error,
        "##INFO=<ID=QNAME,Number=1,Type=String,Description=\"Name of the query\">\n"
        "##INFO=<ID=QSTART,Number=1,Type=Integer,Description=\"First differing letter of the "
        "query, or the one before a deletion, on its forward strand\">\n"
        "##INFO=<ID=QSTRAND,Number=1,Type=String,Description=\"Strand of the query\">\n"
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n");
}

/* Records at one position stay in the order of their rows. */
static int compare_keys(const void *first, const void *second)
{
    const vcf_key *a = first, *b = second;
    if (a->contig != b->contig)
        return a->contig < b->contig ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->details > b->details) - (a->details < b->details);
}

static adiag_status write_record(alignment_report *report, vcf_key key, adiag_error *error)
{
    vcf_file *file = report->state;
    vcf_details details;
    memcpy(&details, file->held.bytes + key.details, sizeof details);
    const char *contig = sam_hdr_tid2name(file->contigs, (int)key.contig);
    const char *alleles = file->held.bytes + key.details + sizeof details;
    const char *query = file->held.bytes + details.query_name;
    char *line = byte_buffer_room(&file->line, ROW_FIXED_ROOM + strlen(contig) + strlen(alleles) +
                                                   strlen(query));
    if (!line)
        return OUT_OF_MEMORY(error);
    char *out = put_field(stpcpy(line, contig), key.position);
    out = stpcpy(stpcpy(out, "\t.\t"), alleles);
    out = stpcpy(stpcpy(out, "\t.\t.\tQNAME="), query);
    out = put_count(stpcpy(out, ";QSTART="), details.query_position);
    out = stpcpy(out, details.reverse ? ";QSTRAND=-\n" : ";QSTRAND=+\n");
    return report_write(report, line, (size_t)(out - line), error);
}

static adiag_status write_records(alignment_report *report, adiag_error *error)
{
    vcf_file *file = report->state;
    warn_of_coverage(report, &file->coverage);
    vcf_key *keys = (void *)file->keys.bytes;
    const size_t count = file->keys.size / sizeof *keys;
    if (count > 0)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        TRY(write_record(report, keys[i], error));
    return ADIAG_OK;
}

static void free_file(void *state)
{
    vcf_file *file = state;
    sam_hdr_destroy(file->contigs);
    free(file->keys.bytes);
    free(file->held.bytes);
    free(file->line.bytes);
    free(file->allele.bytes);
    free(file);
}

const report_format vcf_report = {.name = "vcf",
                                  .dna_only = true,
                                  .omits_empty = true,
                                  .shows_unaligned_queries = true,
                                  .targets = add_targets,
                                  .begin = write_header,
                                  .gather = gather,
                                  .end = write_records,
                                  .free = free_file};
