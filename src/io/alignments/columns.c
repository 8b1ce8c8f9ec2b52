/* tsv and json: the same columns, in two spellings. */
#include "base/status.h"
#include "io/alignments/row.h"
#include "io/printable.h"

static const char *const column_names[] = {
    "query",         "query_length", "query_start", "query_end", "strand",   "target",
    "target_length", "target_start", "target_end",  "score",     "identity", "matches",
    "mismatches",    "gap_opens",    "gap_letters", "cigar",     "evalue",   "bit_score"};

enum { ALIGN_COLUMNS = 16, SEARCH_COLUMNS = 18 };

typedef struct column_line {
    char *out;
    size_t column;
    const alignment_report *report;
    bool json;
} column_line;

static inline char *next_column(column_line *self)
{
    const size_t column = self->column++;
    if (!self->json)
        return column ? put_char(self->out, '\t') : self->out;
    return stpcpy(stpcpy(stpcpy(self->out, column ? ",\"" : "{\""), column_names[column]), "\":");
}

/* A byte that is not UTF-8 is taken for Latin-1, so that every line parses. */
static char *put_json_text(char *out, const char *name)
{
    while (*name) {
        const size_t length = utf8_length(name);
        if (length == 0 || is_control_code(name)) {
            name += length ? length : 1;
            out = put_hex_byte(stpcpy(out, "\\u00"), name[-1]);
            continue;
        }
        if (*name == '"' || *name == '\\')
            *out++ = '\\';
        out = mempcpy(out, name, length);
        name += length;
    }
    return out;
}

static inline char *put_quote(const column_line *self, char *out)
{
    return self->json ? put_char(out, '"') : out;
}

static inline void add_name(column_line *self, const char *name)
{
    char *out = put_quote(self, next_column(self));
    out = self->json ? put_json_text(out, name) : put_name(out, self->report, name);
    self->out = put_quote(self, out);
}

static inline void add_missing(column_line *self, const char *mark)
{
    self->out = stpcpy(next_column(self), self->json ? "null" : mark);
}

/* A figure that only a traceback gives. */
static inline void add_traced(column_line *self, size_t count)
{
    if (self->report->score_only)
        add_missing(self, "*");
    else
        self->out = put_count(next_column(self), count);
}

static inline void add_side(column_line *self, const row_side *side, row_span span)
{
    add_name(self, side->name);
    self->out = put_count(next_column(self), side->length);
    add_traced(self, span.first);
    add_traced(self, span.last);
}

static inline void add_alignment(column_line *self, const report_row *row)
{
    const adiag_alignment *alignment = row->alignment;
    const adiag_columns counts = adiag_count_columns(alignment);
    if (self->report->score_only)
        add_missing(self, "*");
    else
        self->out = put_percent(next_column(self), row_identity(row));
    add_traced(self, counts.matches);
    add_traced(self, counts.mismatches);
    add_traced(self, counts.gap_opens);
    add_traced(self, counts.gap_letters);
    if (self->report->score_only)
        add_missing(self, "*");
    else
        self->out = put_quote(self, put_cigar(put_quote(self, next_column(self)), alignment));
}

static void add_statistics(column_line *self, const report_row *row)
{
    const double bits = adiag_bit_score(self->report->scoring, row->alignment->score);
    if (isnan(bits)) {
        add_missing(self, "NA");
        add_missing(self, "NA");
        return;
    }
    self->out = put_evalue(next_column(self), report_evalue(self->report, row));
    self->out = put_bit_score(next_column(self), bits);
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    const adiag_alignment *alignment = row->alignment;
    column_line self = {.out = row_reserve(page, row, cigar_room(alignment)),
                        .report = report,
                        .json = report->format == &json_report};
    if (!self.out)
        return OUT_OF_MEMORY(error);
    add_side(&self, &row->query, query_span(row));
    add_name(&self, alignment->reverse ? "-" : "+");
    add_side(&self, &row->target, target_span(row));
    self.out = put_score(next_column(&self), alignment->score);
    add_alignment(&self, row);
    if (report->search)
        add_statistics(&self, row);
    text_commit(&page->text, stpcpy(self.out, self.json ? "}\n" : "\n"));
    return ADIAG_OK;
}

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    char header[ROW_FIXED_ROOM], *out = header;
    const size_t count = report->search ? SEARCH_COLUMNS : ALIGN_COLUMNS;
    for (size_t i = 0; i < count; i++)
        out = put_char(stpcpy(out, column_names[i]), i + 1 < count ? '\t' : '\n');
    return report_write(report, header, (size_t)(out - header), error);
}

const report_format tsv_report = {
    .name = "tsv", .allows_score_only = true, .begin = write_header, .row = add_row};

const report_format json_report = {
    .name = "json", .extensions = {"jsonl"}, .allows_score_only = true, .row = add_row};
