/* tsv and json: the same columns, in two spellings. */
#include "io/alignments/columns.h"

#include "base/numbers.h"
#include "base/printable.h"
#include "base/status.h"
#include "base/words.h"
#include "io/alignments/row.h"

#define BIT(column) (UINT32_C(1) << (column))

enum {
    STATISTICS = BIT(COLUMN_EVALUE) | BIT(COLUMN_BIT_SCORE),
    DESCRIPTIONS = BIT(COLUMN_QUERY_DESCRIPTION) | BIT(COLUMN_TARGET_DESCRIPTION),
    GAPPED_ROWS = BIT(COLUMN_QUERY_ALIGNED) | BIT(COLUMN_TARGET_ALIGNED),
    /* All the others need a traceback. */
    KNOWN_FROM_SCORE = BIT(COLUMN_QUERY) | BIT(COLUMN_QUERY_LENGTH) | BIT(COLUMN_STRAND) |
                       BIT(COLUMN_TARGET) | BIT(COLUMN_TARGET_LENGTH) | BIT(COLUMN_SCORE) |
                       BIT(COLUMN_FRAME) | STATISTICS | DESCRIPTIONS
};

/* ---- The choice ---- */

const char *column_name(size_t index)
{
    static const char *const names[COLUMN_COUNT] = {
        "query",
        "query_length",
        "query_start",
        "query_end",
        "strand",
        "target",
        "target_length",
        "target_start",
        "target_end",
        "score",
        "identity",
        "matches",
        "mismatches",
        "gap_opens",
        "gap_letters",
        "cigar",
        "evalue",
        "bit_score",
        "query_description",
        "target_description",
        "query_coverage",
        "target_coverage",
        "similarity",
        "query_aligned",
        "target_aligned",
        "mapq",
        "frame",
    };
    return index < COLUMN_COUNT ? names[index] : NULL;
}

static void add_column(column_list *columns, report_column column)
{
    if (!has_column(columns, column))
        columns->at[columns->count++] = column;
    columns->members |= BIT(column);
}

static void add_default_columns(column_list *columns, bool search)
{
    for (report_column column = 0; column <= (search ? COLUMN_BIT_SCORE : COLUMN_CIGAR); column++)
        add_column(columns, column);
}

adiag_status parse_columns(const char *names, bool search, column_list *columns, adiag_error *error)
{
    const bool adds = *names == '+';
    *columns = (column_list){.replaces = !adds};
    if (adds)
        add_default_columns(columns, search);
    for (const char *name = names + adds;;) {
        name += strspn(name, " ");
        const size_t length = strcspn(name, ", ");
        report_column column = 0;
        while (column < COLUMN_COUNT && (strlen(column_name(column)) != length ||
                                         memcmp(column_name(column), name, length) != 0))
            column++;
        if (column == COLUMN_COUNT)
            return FAIL(error, ADIAG_ERROR_ARGUMENT,
                        "there is no column '%.*s'; the columns are %.400s", (int)MIN(length, 40),
                        name, join_words(list_words(column_name).at, COLUMN_COUNT).text);
        if (!adds && has_column(columns, column))
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "the column %s is named twice",
                        column_name(column));
        add_column(columns, column);
        name += length + strspn(name + length, " ");
        if (!*name)
            return ADIAG_OK;
        name += *name == ',';
    }
}

bool report_columns_need_descriptions(const column_list *columns)
{
    return columns->members & DESCRIPTIONS;
}

/* ---- Rows ---- */

/* A row, and what several of its columns share. */
typedef struct row_figures {
    const alignment_report *report;
    const report_row *row;
    bool json;
    row_span query, target;
    adiag_columns counts;
    adiag_statistics statistics;
} row_figures;

/* A byte that is not UTF-8 is taken for Latin-1, so that every line parses. */
static char *put_json_text(char *out, const char *name)
{
    while (*name) {
        const size_t length = utf8_length(name);
        if (length == 0 || is_control_code(name)) {
            name += length ? length : 1;
            out += sprintf(out, "\\u%04x", (unsigned char)name[-1]);
            continue;
        }
        if (*name == '"' || *name == '\\')
            *out++ = '\\';
        out = mempcpy(out, name, length);
        name += length;
    }
    return out;
}

static inline char *put_quote(char *out, const row_figures *self)
{
    return self->json ? put_char(out, '"') : out;
}

static inline char *put_text(char *out, const row_figures *self, const char *text)
{
    if (!self->json)
        return put_cell(out, self->report, text);
    return put_char(put_json_text(put_char(out, '"'), text), '"');
}

/* A gapped row of no columns is empty. */
static char *put_gapped(char *out, const row_figures *self, bool query)
{
    const report_row *row = self->row;
    out = put_quote(out, self);
    out += query ? adiag_gapped_query(row->alignment, &row->query.sequence, out)
                 : adiag_gapped_target(row->alignment, &row->target.sequence, out);
    return put_quote(out, self);
}

static char *put_frame(char *out, const report_row *row)
{
    const adiag_record query = record_of(&row->query), target = record_of(&row->target);
    return put_score(out, adiag_frame_in_record(row->alignment, &query, &target));
}

static inline char *put_value(char *out, const row_figures *self, report_column column)
{
    const alignment_report *report = self->report;
    const row_side *query = &self->row->query, *target = &self->row->target;
    const adiag_alignment *alignment = self->row->alignment;
    switch (column) {
    case COLUMN_QUERY:
        return put_text(out, self, query->name);
    case COLUMN_QUERY_LENGTH:
        return put_count(out, query->length);
    case COLUMN_QUERY_START:
        return put_count(out, self->query.first);
    case COLUMN_QUERY_END:
        return put_count(out, self->query.last);
    case COLUMN_STRAND:
        return put_quote(put_char(put_quote(out, self), alignment->reverse ? '-' : '+'), self);
    case COLUMN_TARGET:
        return put_text(out, self, target->name);
    case COLUMN_TARGET_LENGTH:
        return put_count(out, target->length);
    case COLUMN_TARGET_START:
        return put_count(out, self->target.first);
    case COLUMN_TARGET_END:
        return put_count(out, self->target.last);
    case COLUMN_SCORE:
        return put_score(out, alignment->score);
    case COLUMN_IDENTITY:
        return put_percent(out, row_identity(report, self->row));
    case COLUMN_MATCHES:
        return put_count(out, self->counts.matches);
    case COLUMN_MISMATCHES:
        return put_count(out, self->counts.mismatches);
    case COLUMN_GAP_OPENS:
        return put_count(out, self->counts.gap_opens);
    case COLUMN_GAP_LETTERS:
        return put_count(out, self->counts.gap_letters);
    case COLUMN_CIGAR:
        out = put_quote(out, self);
        return put_quote(alignment->cigar_length ? out + adiag_cigar_string(alignment, out)
                                                 : put_char(out, '*'),
                         self);
    case COLUMN_EVALUE:
        return put_evalue(out, self->statistics.evalue);
    case COLUMN_BIT_SCORE:
        return put_bit_score(out, self->statistics.bit_score);
    case COLUMN_QUERY_DESCRIPTION:
        return put_text(out, self, query->description);
    case COLUMN_TARGET_DESCRIPTION:
        return put_text(out, self, target->description);
    case COLUMN_QUERY_COVERAGE:
        return put_percent(out, adiag_query_coverage(alignment, query->sequence.length));
    case COLUMN_TARGET_COVERAGE:
        return put_percent(out, adiag_target_coverage(alignment, target->sequence.length));
    case COLUMN_SIMILARITY:
        return put_percent(out, adiag_similarity(report->scoring, alignment, report->identity_of,
                                                 &query->sequence, &target->sequence));
    case COLUMN_MAPQ:
        return put_count(out, alignment->mapping_quality);
    case COLUMN_FRAME:
        return put_frame(out, self->row);
    default:
        return put_gapped(out, self, column == COLUMN_QUERY_ALIGNED);
    }
}

/* Inlined into each format's function, so that neither asks which it is at every column. */
static inline __attribute__((always_inline)) void
add_row(const alignment_report *report, const report_row *row, report_page *page, bool json)
{
    const column_list *columns = &report->columns;
    row_figures self = {.report = report, .row = row, .json = json};
    uint32_t missing = ~(uint32_t)KNOWN_FROM_SCORE;
    if (!report->score_only) {
        missing = 0;
        self.query = query_span(row);
        self.target = target_span(row);
        self.counts = adiag_count_columns(row->alignment);
    }
    if (columns->members & STATISTICS) {
        self.statistics = row_statistics(report, row);
        missing |= isnan(self.statistics.bit_score) ? STATISTICS : 0;
    }
    size_t size =
        cigar_room(row->alignment) + (columns->members & GAPPED_ROWS ? 2 * self.counts.all : 0);
    if (columns->members & DESCRIPTIONS)
        size += NAME_GROWTH * (strlen(row->query.description) + strlen(row->target.description));
    char *out = row_reserve(&page->text, row, size);
    for (size_t i = 0, count = columns->count; i < count; i++) {
        const report_column column = columns->at[i];
        if (json)
            out = stpcpy(stpcpy(stpcpy(out, i ? ",\"" : "{\""), column_name(column)), "\":");
        else if (i > 0)
            *out++ = '\t';
        if (!(missing & BIT(column)))
            out = put_value(out, &self, column);
        else if (json)
            out = stpcpy(out, "null");
        else
            out = BIT(column) & STATISTICS ? stpcpy(out, "NA") : put_char(out, '*');
    }
    text_commit(&page->text, put_char(json ? put_char(out, '}') : out, '\n'));
}

static void add_tsv_row(const alignment_report *report, const report_row *row, report_page *page)
{
    add_row(report, row, page, false);
}

static void add_json_row(const alignment_report *report, const report_row *row, report_page *page)
{
    add_row(report, row, page, true);
}

static void begin(alignment_report *report)
{
    column_list *columns = &report->columns;
    if (columns->count == 0)
        add_default_columns(columns, report->search);
    if (!columns->replaces && adiag_scoring_describe(report->scoring)->genetic_code)
        add_column(columns, COLUMN_FRAME);
    char header[ROW_FIXED_ROOM], *out = header;
    for (size_t i = 0; report->format == &tsv_report && i < columns->count; i++)
        out = put_char(stpcpy(out, column_name(columns->at[i])),
                       i + 1 < columns->count ? '\t' : '\n');
    report_write(report, header, (size_t)(out - header));
}

const report_format tsv_report = {.name = "tsv",
                                  .allows_score_only = true,
                                  .has_columns = true,
                                  .begin = begin,
                                  .row = add_tsv_row};

const report_format json_report = {.name = "json",
                                   .extensions = {"jsonl"},
                                   .allows_score_only = true,
                                   .has_columns = true,
                                   .begin = begin,
                                   .row = add_json_row};
