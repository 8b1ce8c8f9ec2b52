/* Detects a sequence file's format from its first bytes. Unknown text is read as bare letters, so
 * the formats that are not supported must be detected too, and are refused by name. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/mistakes.h"
#include "io/sequences/parser.h"

#include <fnmatch.h>
#include <inttypes.h>

enum {
    TAR_MAGIC_AT = 257,
    SNAPGENE_MAGIC_END = 13,
    HEADER_SEARCH = 4 << 20, /* how far to look for a first header */
    SEQUENCE_LINE = 20       /* so many letters alone on a line are no title */
};

#define CONVERT "convert it to FASTA first, with EMBOSS seqret for example"
#define RESAVE "save it as plain text"
#define WRONG_FILE "it must be FASTA, FASTQ, SAM, BAM, GenBank, EMBL or ABIF"

/* The patterns are those of the shell, against the start of the text. */
static const struct foreign_format {
    const char *pattern, *name, *advice;
} foreign_formats[] = {
    {"CRAM[\1-\7]*", "CRAM", "pipe it in with `samtools fastq FILE | antidiag ... -`"},
    {">[PFDRN][13LC];*\n* *\n*\\**", "PIR", CONVERT},
    {"CLUSTAL[ \n]*", "a Clustal alignment", CONVERT},
    {"MUSCLE (*", "a Clustal alignment", CONVERT},
    {"# STOCKHOLM*", "a Stockholm alignment", CONVERT},
    {"#[Nn][Ee][Xx][Uu][Ss]*", "NEXUS", CONVERT},
    {"#[Mm][Ee][Gg][Aa]\n*", "a MEGA alignment", CONVERT},
    {"!![AN]A_*", "GCG or MSF", CONVERT},
    {"PileUp*", "GCG or MSF", CONVERT},
    {"MSF: *", "GCG or MSF", CONVERT},
    {"HEADER    *", "a PDB structure", CONVERT},
    {".sff", "SFF", CONVERT},
    {"##maf*", "a MAF alignment", WRONG_FILE},
    {"##gff-version*", "GFF", WRONG_FILE},
    {"##fileformat=VCF*", "VCF", WRONG_FILE},
    {"H\tVN:Z:*", "a GFA graph", WRONG_FILE},
    {"HMMER[23]*", "a HMMER profile", WRONG_FILE},
    {"C'A\x1A*", "2bit", "convert it with twoBitToFa"},
    {"NCBI.sra*", "an SRA archive", "convert it with fasterq-dump"},
    {"{\\\\rtf*", "rich text (RTF)", RESAVE},
    {"%PDF-*", "PDF", RESAVE},
    {"\xD0\xCF\x11\xE0*", "a Word or Excel document", RESAVE},
    {"PK\3\4*", "a zip archive, or a Word or Excel document", "unpack it, or " RESAVE},
    {"<[?!hH]*", "HTML or XML", "if it was downloaded, the download may have failed"},
    {"\x1F\x8B*", "compressed twice", "pipe it in with `zcat FILE | antidiag ... -`"},
    {"version https://git-lfs*", "a Git LFS pointer", "fetch the data with `git lfs pull`"},
};

static adiag_status refuse_foreign(const parser *self, adiag_error *error)
{
    const text *in = &self->text;
    char start[STREAM_PEEK + 1];
    const size_t size = MIN((size_t)(in->end - in->next), STREAM_PEEK);
    memcpy(start, in->next, size);
    start[size] = '\0';
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (fnmatch(format->pattern, start, 0) == 0)
            return parser_refuse(self, in->line, error, "this is %s, which is not supported; %s",
                                 format->name, format->advice);
    }
    const char *tar_magic = start + MIN(size, TAR_MAGIC_AT);
    if (strcmp(tar_magic, "ustar") == 0 || strcmp(tar_magic, "ustar  ") == 0)
        return parser_refuse(self, in->line, error, "this is a tar archive; unpack it first");
    if (strlen(start) < size && *start != '>' && *start != '@')
        return parser_refuse(
            self, in->line, error,
            "this is binary data, or UTF-16 without a byte order mark; " WRONG_FILE);
    return ADIAG_OK;
}

/* Its first line is the count of sequences and their length. */
static bool is_phylip(const char *line)
{
    const char *rest = after_number(after_run(after_number(line), " \t"));
    return rest && rest[strspn(rest, " \tIS")] == '\n';
}

static bool is_sam(const char *line)
{
    static const char *const headers[] = {"@HD\t", "@SQ\t", "@RG\t", "@PG\t", "@CO\t"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (strncmp(line, headers[i], 4) == 0)
            return true;
    return *line != '@' && *line != '>' && is_sam_record(line);
}

static const char *next_line(const text *in, const char *line)
{
    const char *stop = memchr(line, '\n', (size_t)(in->end - line));
    return stop ? stop + 1 : in->end;
}

static bool is_header(const text *in, const char *line)
{
    adiag_alphabet stated;
    return *line == '>' || (*line == '@' && *next_line(in, next_line(in, line)) == '+') ||
           (is_flat_file_record(line, &stated) && stated != ADIAG_ALPHABET_AUTO);
}

static bool is_sequence_line(const char *line)
{
    const char *end = line;
    while (normal_letter(*end, ADIAG_ALPHABET_PROTEIN, false))
        end++;
    return end - line >= SEQUENCE_LINE && *skip_blanks(end) == '\n';
}

/* Moves to the first header, if there is one. */
static adiag_status skip_title(parser *self, bool *found, adiag_error *error)
{
    text *in = &self->text;
    TRY(text_need(in, HEADER_SEARCH, error));
    const char *line = in->next;
    uint64_t number = in->line, sequence_line = 0;
    for (; line < in->end && !is_header(in, line); number++) {
        if (!sequence_line && is_sequence_line(line))
            sequence_line = number;
        line = skip_blanks(next_line(in, line));
    }
    *found = line < in->end;
    if (!*found)
        return ADIAG_OK;
    if (sequence_line && !is_letter(*line))
        return parser_refuse(self, sequence_line, error,
                             "sequence above the first header: its own '%c' line is missing",
                             *line);
    /* The files of GenBank's releases open with a title, but a file that has lost its top has a
     * record's end there. */
    if (is_letter(*line) && memmem(in->next, (size_t)(line - in->next), "\n//", 3))
        return parser_refuse(self, in->line, error,
                             "the first record has lost its LOCUS or ID line");
    parser_warn(self, "%s: line %" PRIu64 ": skipping the text above the first header", in->name,
                in->line);
    in->next += line - in->next;
    in->line = number;
    return ADIAG_OK;
}

/* Any text passes for bare letters, so here alone the file's name is asked. */
static adiag_status check_bare_letters(const parser *self, adiag_error *error)
{
    static const char *const extensions[][2] = {{"*.ab[1i]", "an ABIF trace"},
                                                {"*.gb", "GenBank"},
                                                {"*.gbk", "GenBank"},
                                                {"*.embl", "EMBL"}};
    const text *in = &self->text;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (fnmatch(extensions[i][0], self->bare_name, FNM_CASEFOLD) == 0)
            return parser_refuse(
                self, in->line, error,
                "the file is named like %s but does not start like it; is it damaged or truncated?",
                extensions[i][1]);
    const char *after_word = in->next + strcspn(in->next, " \t\n");
    if (after_word[strspn(after_word, " \t\n")])
        parser_warn(
            self, "%s: there is no '>' header, so its lines and words are joined into one sequence",
            in->name);
    return ADIAG_OK;
}

/* Some foreign formats, and a read's name in SAM, may open with what would be a comment. */
static adiag_status skip_comments(parser *self, adiag_error *error)
{
    text *in = &self->text;
    for (;;) {
        TRY(parser_skip_space(self, error));
        TRY(text_need(in, STREAM_PEEK, error));
        TRY(refuse_foreign(self, error));
        if ((*in->next != ';' && *in->next != '#') || is_sam_record(in->next))
            return ADIAG_OK;
        TRY(text_skip_line(in, error));
    }
}

adiag_status parser_start(parser *self, adiag_error *error)
{
    text *in = &self->text;
    size_t size;
    const char *head = stream_peek(self->input, &size);
    if (size >= 4 && memcmp(head, "BAM\1", 4) == 0) {
        self->read_record = read_bam;
        self->declared = ADIAG_ALPHABET_DNA;
        return read_bam_header(self, error);
    }
    if (memmem(head, MIN(size, SNAPGENE_MAGIC_END), "SnapGene", strlen("SnapGene")) &&
        head[1] == '\0')
        return FAIL(error, ADIAG_ERROR_FORMAT,
                    "%s: this is a SnapGene file, which is not supported; export it as GenBank",
                    in->name);
    if (is_abif(head)) {
        self->read_record = read_abif;
        self->declared = ADIAG_ALPHABET_DNA;
        return ADIAG_OK;
    }
    TRY(text_open(in, self->input, error));
    TRY(skip_comments(self, error));
    if (in->next == in->end)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: no sequences: the input is empty", in->name);
    if (is_phylip(in->next))
        return parser_refuse(self, in->line, error,
                             "this is a PHYLIP alignment, which is not supported; " CONVERT);
    if (is_sam(in->next)) {
        self->read_record = read_sam;
        return read_sam_header(self, error);
    }
    bool has_header =
        *in->next == '>' || *in->next == '@' || is_flat_file_record(in->next, &self->declared);
    if (!has_header)
        TRY(skip_title(self, &has_header, error));
    self->read_record = !has_header                                      ? read_bare
                        : is_flat_file_record(in->next, &self->declared) ? read_flat_file
                        : *in->next == '>'                               ? read_fasta
                                                                         : read_fastq;
    return has_header ? ADIAG_OK : check_bare_letters(self, error);
}
