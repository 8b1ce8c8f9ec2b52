/* Reads CSV, TSV and the like, finding the header, separator and decimal mark (companions.md). */
#include "io/arrays/table.h"

#include "base/numbers.h"

#include <inttypes.h>

enum { BLANKS = ' ' }; /* as a separator: any run of spaces and tabs */

typedef struct text_span {
    const char *start, *end;
} text_span;

/* A cell, as a message names it. */
typedef struct cell_place {
    char text[128];
} cell_place;

typedef struct cell_counts {
    size_t fields;
    size_t used;    /* up to the last that is not empty */
    size_t numbers; /* not empty */
    size_t figures; /* those of them in digits, unlike NA, which may be sodium */
    size_t words;   /* that do not even start like a number */
} cell_counts;

typedef struct text_reader {
    const table_options *options;
    scanner *in;
    int separator;
    uint64_t first_line; /* of the numbers; 0 until it is found */
    size_t columns, values_read;
    uint64_t header_lines;
    cell_counts header; /* its last line */
    int header_separator;
    bool header_has_corner; /* its first cell is empty */
    bool labelled;          /* so each row starts with a label */
    bool quoted_csv;        /* near the top, a quote stands beside a comma */
    bool points, commas;    /* seen for certain as decimal marks */
    cell_place unsure;      /* the first comma that may separate thousands */
} text_reader;

/* ---- Fields ---- */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static size_t span_length(text_span self)
{
    return (size_t)(self.end - self.start);
}

static bool contains(text_span line, const char *part)
{
    return memmem(line.start, span_length(line), part, strlen(part)) != NULL;
}

static text_span trim(text_span self)
{
    while (self.start < self.end && is_blank(*self.start))
        self.start++;
    while (self.start < self.end && is_blank(self.end[-1]))
        self.end--;
    return self;
}

/* Takes a field off the line, without its blanks and quotes. A line that has run out has no start.
 */
static bool next_field(text_span *line, int separator, text_span *field)
{
    if (line->start && separator == BLANKS)
        *line = trim(*line);
    if (!line->start || (separator == BLANKS && line->start == line->end))
        return false;
    const char *at = line->start;
    for (bool quoted = false; at < line->end; at++) {
        if (*at == '"')
            quoted = !quoted;
        else if (!quoted && (separator == BLANKS ? is_blank(*at) : *at == separator))
            break;
    }
    *field = trim((text_span){line->start, at});
    if (span_length(*field) >= 2 && *field->start == '"' && field->end[-1] == '"')
        *field = trim((text_span){field->start + 1, field->end - 1});
    line->start = at < line->end ? at + 1 : NULL;
    return true;
}

/* A mistyped or decorated number, such as <0.01 or $5, or a spreadsheet's error. */
static bool looks_like_a_cell(text_span field)
{
    static const char *const signs[] = {"+", "-", ".", "<", ">", "=", "~", "(", "'",
                                        "$", "€", "£", "±", "≤", "≥", "−", "–", "—"};
    for (size_t k = 0; k < COUNT_OF(signs);) {
        const size_t size = strlen(signs[k]);
        const bool found = span_length(field) > size && memcmp(field.start, signs[k], size) == 0;
        field.start += found ? size : 0;
        k = found ? 0 : k + 1;
    }
    return (*field.start >= '0' && *field.start <= '9') || *field.start == '#';
}

static cell_counts count_cells(text_span line, int separator)
{
    cell_counts seen = {0};
    numeral number;
    for (text_span field; next_field(&line, separator, &field);) {
        seen.fields++;
        if (field.start == field.end)
            continue;
        seen.used = seen.fields;
        if (numeral_parse(field.start, span_length(field), &number)) {
            seen.numbers++;
            seen.figures += isfinite(number.value) || number.too_large;
        } else if (!looks_like_a_cell(field)) {
            seen.words++;
        }
    }
    return seen;
}

static bool holds_nothing(text_span line)
{
    return strspn(line.start, " \t,;\"") == span_length(line);
}

/* A spreadsheet's error, such as #DIV/0! or #N/A, is a cell and no comment. */
static bool is_comment(text_span line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!",  "#SPILL!"};
    line = trim(line);
    if (*line.start != '#')
        return false;
    for (size_t k = 0; k < COUNT_OF(errors); k++)
        if (strncmp(line.start, errors[k], strlen(errors[k])) == 0)
            return false;
    return true;
}

/* ---- The top of the file ---- */

static int guess_separator(const text_reader *self, text_span line)
{
    if (contains(line, ";"))
        return ';';
    const cell_counts by_blanks = count_cells(line, BLANKS);
    const bool all_numbers = by_blanks.numbers == by_blanks.fields;
    if (contains(line, "\t") && !all_numbers && count_cells(line, '\t').used > 1 &&
        !contains(line, ",\t"))
        return '\t';
    const decimal_mark given = self->options->decimal;
    const bool commas_are_decimal =
        given == DECIMAL_COMMA ? all_numbers || !self->quoted_csv
                               : given == DECIMAL_AUTO && all_numbers && by_blanks.fields > 1;
    return contains(line, ",") && !commas_are_decimal ? ',' : BLANKS;
}

/* A line like 12,5 is one number or two. Only a header can tell, and it may be a title. */
static int settle_lone_comma(const text_reader *self, text_span line)
{
    const cell_counts whole = count_cells(line, BLANKS);
    if (self->options->decimal != DECIMAL_AUTO || whole.fields != 1 || whole.numbers != 1 ||
        contains(line, "\"") || (self->header_separator == ',' && self->header.used == 2))
        return ',';
    const bool decimal = self->header_separator == BLANKS ||
                         (self->header_separator == '\t' && contains(line, "\t"));
    scanner_warn(
        self->in, self->first_line, "%s",
        decimal ? "the comma is read as a decimal comma, since the header has none; if it "
                  "separates columns, give --decimal point"
                : "the comma is read as separating two columns; if it is a decimal comma, give "
                  "--decimal comma");
    return decimal ? BLANKS : ',';
}

/* Tabs are blanks, unless that loses a cell that a spreadsheet left empty. */
static int row_separator(const text_reader *self, text_span line, size_t columns)
{
    if (self->separator != BLANKS && self->separator != '\t')
        return self->separator;
    const bool gaps = contains(line, "\t\t") || line.start[0] == '\t' || line.end[-1] == '\t';
    if (!gaps || count_cells(line, BLANKS).fields == columns)
        return self->separator;
    return count_cells(line, '\t').fields >= columns ? '\t' : self->separator;
}

/* The columns that the header has, or else the most up to `most` that a line at hand fills. */
static size_t columns_nearby(const text_reader *self, size_t most)
{
    if (self->header_lines > 0)
        return self->header.used;
    size_t found = 0;
    for (text_span line = {.start = self->in->next};
         found < most &&
         (line.end = memchr(line.start, '\n', (size_t)(self->in->end - line.start)));
         line.start = line.end + 1) {
        const size_t used = is_comment(line) ? 0 : count_cells(line, self->separator).used;
        found = used <= most ? MAX(found, used) : found;
    }
    return found;
}

static void take_shape(text_reader *self, text_span line, int separator)
{
    self->first_line = self->in->line - 1;
    self->separator = separator == ',' ? settle_lone_comma(self, line) : separator;
    if (self->separator == BLANKS && contains(trim(line), "\t\t") && !contains(trim(line), " "))
        self->separator = '\t';

    /* A separator at an end of the row may be a stray one, or stand beside an empty cell. */
    const size_t least = count_cells(line, self->separator).used;
    const size_t most =
        count_cells(line, self->separator == BLANKS ? '\t' : self->separator).fields;
    const size_t nearby = most > least ? columns_nearby(self, most) : 0;
    self->columns = nearby > least && nearby <= most ? nearby : least;
    if (self->header_lines > 1)
        scanner_warn(self->in, self->first_line,
                     "the numbers start here; the text above is skipped");
    else if (self->header_lines == 1 && self->header.fields < self->columns)
        scanner_warn(
            self->in, self->first_line,
            "the rows have more columns than the line above names; if that is no title, check "
            "for row labels, decimal commas and thousands separators");
}

/* pandas and R leave the cell above the row labels empty, and pandas, having read such a file,
 * calls it "Unnamed: 0". */
static bool has_corner(text_span line, int separator)
{
    static const char unnamed[] = "Unnamed: 0";
    text_span first;
    return next_field(&line, separator, &first) &&
           (first.start == first.end ||
            (span_length(first) == strlen(unnamed) && contains(first, unnamed)));
}

/* pandas numbers the rows and the columns that have no names: ",0,1", and then "0,...". */
static bool is_numbered_header(const text_reader *self, text_span line, int separator)
{
    text_span field;
    if (self->in->next[0] != '0' || self->in->next[1] != separator || !has_corner(line, separator))
        return false;
    next_field(&line, separator, &field);
    numeral number;
    for (size_t column = 0; next_field(&line, separator, &field); column++)
        if (!numeral_parse(field.start, span_length(field), &number) ||
            number.value != (double)column || number.mark != MARK_NONE)
            return false;
    return true;
}

/* The first row under a header with a corner. If its own first cell is empty or missing, the table
 * is only indented. */
static bool starts_with_label(const text_reader *self, text_span line)
{
    return self->header_has_corner && !has_corner(line, self->header_separator) &&
           count_cells(line, self->header_separator).fields >= self->header.used;
}

/* A line with words and no number is a header or a title. Any other is the first row, so a slip in
 * that row is reported like one in the others. */
static void look_at_top(text_reader *self, text_span line)
{
    if (memchr(line.start, '\0', span_length(line)))
        scanner_refuse(self->in, self->in->line - 1, "this is not a text table");
    const int separator = guess_separator(self, line);
    const cell_counts cells = count_cells(line, separator);
    const int strict = separator == BLANKS && *line.start == '\t' ? '\t' : separator;
    const bool numbered = self->header_lines == 0 && is_numbered_header(self, line, strict);
    if (numbered)
        scanner_warn(
            self->in, self->in->line - 1,
            "this is read as a header, and the first column as row labels, as pandas numbers them");
    if (starts_with_label(self, line)) {
        self->labelled = true;
        self->first_line = self->in->line - 1;
        self->separator = self->header_separator;
        self->columns = self->header.used - 1;
    } else if (!numbered && (cells.figures > 0 || cells.words == 0)) {
        take_shape(self, line, separator);
    } else {
        self->header_lines++;
        self->header_separator = numbered ? strict : separator;
        self->header = count_cells(line, self->header_separator);
        self->header_has_corner = self->header.used > 1 && has_corner(line, self->header_separator);
    }
}

/* ---- Rows ---- */

static cell_place place_of(const text_reader *self, size_t column, text_span field)
{
    cell_place where;
    snprintf(where.text, sizeof where.text, "line %" PRIu64 ", column %zu: '%.*s'",
             self->in->line - 1, column + 1 + self->labelled, (int)MIN(span_length(field), 40),
             field.start);
    return where;
}

/* Notes the decimal mark. Returns what is wrong with it, or NULL. */
static const char *note_mark(text_reader *self, numeral_mark mark)
{
    const decimal_mark given = self->options->decimal;
    if (mark == MARK_POINT && (given == DECIMAL_COMMA || self->commas))
        return "has a point, in a table with decimal commas";
    if (mark >= MARK_COMMA && (given == DECIMAL_POINT || self->points))
        return "has a decimal comma or a thousands separator, in a table with decimal points";
    if (mark == MARK_POINT)
        self->points = true;
    else if (mark == MARK_COMMA || (mark == MARK_UNSURE_COMMA && given == DECIMAL_COMMA))
        self->commas = true;
    return NULL;
}

static const char *why_no_number(const text_reader *self, text_span field)
{
    if (self->in->line - 1 == self->first_line && self->header_lines == 0 && !contains(field, ","))
        return "is not a number; if this line is a header, start it with #";
    return contains(field, ",") ? "is not a number; a decimal comma is read only without "
                                  "thousands separators, and with ; or blanks between columns"
                                : "is not a number";
}

static void read_cell(text_reader *self, size_t column, text_span field, table *rows)
{
    numeral number;
    const char *fault = !numeral_parse(field.start, span_length(field), &number)
                            ? why_no_number(self, field)
                        : number.too_large ? "is too large for a double"
                                           : note_mark(self, number.mark);
    if (fault)
        scanner_refuse(self->in, 0, "%s %s", place_of(self, column, field).text, fault);
    if (number.mark == MARK_UNSURE_COMMA && !*self->unsure.text)
        self->unsure = place_of(self, column, field);
    const size_t index = rows->values.size / sizeof number.value;
    for (size_t k = rows->residues.size / sizeof number.residue; number.residue && k <= index; k++)
        byte_buffer_append(&rows->residues, k < index ? &(int16_t){0} : &number.residue,
                           sizeof number.residue);
    byte_buffer_append(&rows->values, &number.value, sizeof number.value);
}

static void refuse_ragged(const text_reader *self, text_span line, int separator)
{
    const cell_counts cells = count_cells(line, separator);
    const size_t count = cells.used > self->columns ? cells.used : cells.fields;
    const bool maybe_decimal = separator == ',' && !self->points && !contains(line, ".");
    scanner_refuse(self->in, 0,
                   "line %" PRIu64 ", column %zu: the row has %zu value%s, but line %" PRIu64
                   " has %zu%s",
                   self->in->line - 1, MIN(count, self->columns) + 1 + self->labelled, count,
                   count == 1 ? "" : "s", self->first_line, self->columns,
                   maybe_decimal ? "; if these are decimal commas, give --decimal comma" : "");
}

static void read_row(text_reader *self, text_span line, table *rows)
{
    if (self->columns > self->options->max_values - self->values_read)
        scanner_refuse(self->in, self->in->line - 1, "over the limit of %zu values",
                       self->options->max_values);
    if (self->labelled && next_field(&line, self->separator, &(text_span){0}) && !line.start) {
        scanner_refuse(self->in, self->in->line - 1, "the row has nothing but a label");
        return;
    }
    const int separator =
        self->labelled ? self->separator : row_separator(self, line, self->columns);
    size_t column = 0;
    bool overlong = false;
    for (text_span rest = line, field; next_field(&rest, separator, &field); column++) {
        if (column < self->columns)
            read_cell(self, column, field, rows);
        else
            overlong |= field.start < field.end;
    }
    if (overlong || column < self->columns)
        refuse_ragged(self, line, separator);
    rows->rows++;
    rows->columns = self->columns;
    self->values_read += self->columns;
}

/* No row is given out while a later one may yet show what its commas mean. */
static bool in_doubt(const text_reader *self)
{
    return *self->unsure.text && !self->commas;
}

void table_text_read(scanner *in, const table_options *options, table *rows)
{
    scanner_start_text(in);
    const text_span top = {in->next, in->end};
    text_reader self = {options, in, .quoted_csv = contains(top, "\",") || contains(top, ",\"")};
    rows->type = ADIAG_TYPE_FLOAT64;
    size_t length;
    for (const char *start; (start = scanner_line_within(in, SIZE_MAX, "line", &length));) {
        const text_span line = {start, start + length};
        if (holds_nothing(line) || is_comment(line))
            continue;
        if (!self.first_line)
            look_at_top(&self, line);
        if (self.first_line)
            read_row(&self, line, rows);
        if (rows->rows * rows->columns >= options->piece_values && !in_doubt(&self))
            table_hand_over(in, options, rows);
    }
    if (self.values_read == 0)
        scanner_refuse(in, 0, "no numbers");
    if (in_doubt(&self))
        scanner_refuse(in, 0,
                       "%s may have a decimal comma or a thousands separator; give --decimal "
                       "comma, or save the numbers without separators",
                       self.unsure.text);
    table_hand_over(in, options, rows);
}
