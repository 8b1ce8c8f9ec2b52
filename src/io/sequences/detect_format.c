/* Detects a sequence file's format from its first bytes. Unknown text is read as bare letters, so
 * the formats that are not supported must be detected too, and are refused by name. */
#include "base/numbers.h"
#include "io/sequences/parser.h"

#include <fnmatch.h>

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

static void refuse_foreign(scanner *in)
{
    char start[HEAD_SIZE + 1];
    const size_t held = scanner_need(in, HEAD_SIZE), size = MIN(held, HEAD_SIZE);
    *(char *)mempcpy(start, in->next, size) = '\0';
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (fnmatch(format->pattern, start, 0) == 0)
            scanner_refuse(in, in->line, "this is %s, which is not supported; %s", format->name,
                           format->advice);
    }
    const char *tar_magic = start + MIN(size, TAR_MAGIC_AT);
    if (strcmp(tar_magic, "ustar") == 0 || strcmp(tar_magic, "ustar  ") == 0)
        scanner_refuse(in, in->line, "this is a tar archive; unpack it first");
    if (strlen(start) < size && *start != '>' && *start != '@')
        scanner_refuse(in, in->line,
                       "this is binary data, or UTF-16 without a byte order mark; " WRONG_FILE);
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

static const char *next_line(const scanner *in, const char *line)
{
    const char *stop = memchr(line, '\n', (size_t)(in->end - line));
    return stop ? stop + 1 : in->end;
}

static bool is_header(const scanner *in, const char *line)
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
static bool skip_title(scanner *in)
{
    scanner_need(in, HEADER_SEARCH);
    const char *line = in->next;
    uint64_t number = in->line, sequence_line = 0;
    for (; line < in->end && !is_header(in, line); number++) {
        if (!sequence_line && is_sequence_line(line))
            sequence_line = number;
        line = skip_blanks(next_line(in, line));
    }
    if (line >= in->end)
        return false;
    if (sequence_line && !is_letter(*line))
        scanner_refuse(in, sequence_line,
                       "sequence above the first header: its own '%c' line is missing", *line);
    /* The files of GenBank's releases open with a title, but a file that has lost its top has a
     * record's end there. */
    if (is_letter(*line) && memmem(in->next, (size_t)(line - in->next), "\n//", 3))
        scanner_refuse(in, in->line, "the first record has lost its LOCUS or ID line");
    scanner_warn(in, in->line, "skipping the text above the first header");
    in->next += line - in->next;
    in->line = number;
    return true;
}

/* Any text passes for bare letters, so here alone the file's name is asked. */
static void check_bare_letters(scanner *in, const char *file_name)
{
    static const char *const extensions[][2] = {{"*.ab[1i]", "an ABIF trace"},
                                                {"*.gb", "GenBank"},
                                                {"*.gbk", "GenBank"},
                                                {"*.embl", "EMBL"}};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (fnmatch(extensions[i][0], file_name, FNM_CASEFOLD) == 0)
            scanner_refuse(
                in, in->line,
                "the file is named like %s but does not start like it; is it damaged or truncated?",
                extensions[i][1]);
    const char *after_word = in->next + strcspn(in->next, " \t\n");
    if (after_word[strspn(after_word, " \t\n")])
        scanner_warn(in, 0,
                     "there is no '>' header, so its lines and words are joined into one sequence");
}

/* Some foreign formats, and a read's name in SAM, may open with what would be a comment. */
static void skip_comments(scanner *in)
{
    do {
        skip_space(in);
        refuse_foreign(in);
    } while ((*in->next == ';' || *in->next == '#') && !is_sam_record(in->next) &&
             scanner_line(in, &(size_t){0}));
}

static record_reader *start_text(parser *self)
{
    scanner *in = &self->in;
    scanner_start_text(in);
    skip_comments(in);
    if (in->next == in->end)
        scanner_refuse(in, 0, "no sequences: the input is empty");
    if (is_phylip(in->next))
        scanner_refuse(in, in->line,
                       "this is a PHYLIP alignment, which is not supported; " CONVERT);
    if (is_sam(in->next)) {
        read_sam_header(self);
        return read_sam;
    }
    if (*in->next != '>' && *in->next != '@' && !is_flat_file_record(in->next, &self->declared) &&
        !skip_title(in)) {
        check_bare_letters(in, self->bare_name);
        return read_bare;
    }
    return is_flat_file_record(in->next, &self->declared) ? read_flat_file
           : *in->next == '>'                             ? read_fasta
                                                          : read_fastq;
}

void parser_start(parser *self)
{
    scanner *in = &self->in;
    scanner_need(in, HEAD_SIZE);
    if (memmem(in->next, SNAPGENE_MAGIC_END, "SnapGene", strlen("SnapGene")) && in->next[1] == '\0')
        scanner_refuse(in, 0,
                       "this is a SnapGene file, which is not supported; export it as GenBank");
    const bool is_bam = strncmp(in->next, "BAM\1", 4) == 0;
    if (is_bam || strcmp(in->next, ABIF_MAGIC) == 0) {
        self->read_record = is_bam ? read_bam : read_abif;
        self->declared = ADIAG_ALPHABET_DNA;
        in->unit = "record";
    } else {
        self->read_record = start_text(self);
    }
    if (is_bam)
        read_bam_header(self);
}
