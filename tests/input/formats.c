/* What each format's reader takes and what it refuses. */
#include "base/numbers.h"
#include "reading.h"

#include <ctype.h>
#include <htslib/bgzf.h>
#include <htslib/sam.h>

TestSuite(formats, .fini = forget_files);

#define SAM_LINE(name, flag, letters, qualities) \
    name "\t" flag "\t*\t0\t0\t*\t*\t0\t0\t" letters "\t" qualities "\n"
#define SKIPPED "[line 1: skipping the text above the first header] "
#define JOINED "[there is no '>' header, so its lines and words are joined into one sequence] "
#define BLANK "[none of its records has any letters] "

Test(formats, accepted)
{
    static const text_example examples[] = {
        {">\nAC\n> \t\nGT\n>\t c d\nA\n", "1:AC 2:GT c:A "},
        {">a\n>b\nAC\n>c", "a: b:AC c: "},
        {">a\n40 40 38\n>b\n12 9\n", BLANK "a: b: "},
        {"@a\n\n+\n\n", BLANK "a:: "},
        {">a/1 x>y\nacgu\n>caf\xC3\xA9\xC2\xA0x\nAC\n", "a/1:ACGT caf\xC3\xA9:AC "},
        {">a\nACGTACGTACGTACGTACGTACGTACGTACGTACGTryswkmbdhvnx\n",
         "a:ACGTACGTACGTACGTACGTACGTACGTACGTACGTRYSWKMBDHVNN "},
        {">p\nmkvlUOJBZX*\n", "p:MKVLUOJBZX* "},
        {">a\nAC\xC2\xA0GT\xE2\x80\x8B 10\n  # E\n;>b\nA\n", "a:ACGTA "},
        {">P1;size=3\nAC\n", "P1;size=3:AC "},
        {"ACGT\n  5 acgt\n", JOINED "in.fa:ACGTACGT "},
        {"NINETEENLETTERSONLY\n>a\nAC\n", SKIPPED "a:AC "},
        {"Run 7\n@a\nAC\n+\nII\n", SKIPPED "a:AC:II "},
        {"@a x\nAC.\n+a x\n@+I\n@b y\nA\nC\n+b\n+\n@\n", "a:ACN:@+I b:AC:+@ "},
        {"@a\nACGT\n+\nII\nII\n@b\nac\n+\n@+\n", "a:ACGT:IIII b:AC:@+ "},
        {"@a\n\n+\n\n@b\n+\n@\nAC \n+ \nII \n", "a:: b:: 3:AC:II "},
        {"@a\nA\n+\nI\n\n\xEF\xBB\xBF@b\nC\n+\nI", "a:A:I b:C:I "},
        {"@HD\tVN:1.6\n" SAM_LINE("a", "0", "ACGU", "ABCD") SAM_LINE("*", "4", "*", "*"),
         "a:ACGT:ABCD 2: "},
        {"# note\n" SAM_LINE("#a", "4", "AC", "*") SAM_LINE("b", "4", "G", "*"), "#a:AC b:G "},
        {"@CO\t1\tx\t2\t3\ty\n" SAM_LINE("@a", "4", "AC", "*") "@PG\tID:x\n", "@a:AC "}};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        cr_expect_str_eq(read_text(examples[i].text), examples[i].outcome);
}

Test(formats, refused)
{
    static const text_example examples[] = {
        {" \n\n# only a note\n", "no sequences"},
        {"1.5\n2.5\n", "no sequences"},
        {"@HD\tVN:1.6\n", "no sequences"},
        {">a\nAC\nA?\n", "line 3: '?' at position 4 of a is not a sequence letter"},
        {">a\r\nAC\r\r\nA\xC3\xA9\n", "line 4: byte 0xC3"},
        {">a\nAC;note\n", "line 2: ';'"},
        {">a\nAC\n1>b\n", "line 3: a header in the middle"},
        {">a\nACGTACGTE\n", "'E' at position 9 of a is not a DNA letter; if this is protein, use "
                            "--alphabet protein"},
        {">a\nACGTACGT*\n", "--alphabet protein"},
        {"Title (2)\n TWENTYLETTERSEXACTLY \n>a\nAC\n", "line 2: sequence above the first header"},
        {"@a\nMKVL.\n+\nIIIII\n", "line 2: '.' at position 5 of a is not a protein letter"},
        {"@a\nAC-T\n+\nIIII\n", "line 2: '-'"},
        {"@a\nACGT\n+\nIII\n@b\nAC\n+\nII\n", "line 4: a has 4 letters but only 3 qualities"},
        {"@a\nACGT\n+\n@IIII\n", "line 4: a has more qualities"},
        {"@a\nAC\n+\nII I\n", "line 4: a space is not a quality character"},
        {"@a\nAC\n+\nII\n>b\nAC\n", "line 5: a FASTQ record must start with '@'"},
        {">a\nAC\n@b\nAC\n+\nII\n", "line 3: '@'"},
        {"@HD\tVN:1.6\na\t4\t*\n", "line 2: a SAM record has 11"},
        {"@HD\tVN:1.6\n" SAM_LINE("a", "x", "AC", "II"), "line 2: the SAM flag"},
        {"@HD\tVN:1.6\n" SAM_LINE("a", "65792", "AC", "II"), "line 2: the SAM flag"},
        {SAM_LINE("a", "4", "AC", "I"), "line 1: a has 2 letters but 1 qualities"},
        {SAM_LINE("a", "0", "A=", "II"), "'=' for the bases that match"},
        {"CLUSTAL W\n\none ACGT\n", "Clustal"},
        {"# STOCKHOLM 1.0\none ACGT\n", "Stockholm"},
        {"#NEXUS\nbegin data\n", "NEXUS"},
        {" 2 4\none ACGT\ntwo ACGT\n", "PHYLIP"},
        {">P1;CRAB\nAlpha crystallin\nMDITIHNPLI*\n", "PIR"},
        {"##gff-version 3\n##FASTA\n>a\nACGT\n", "GFF"},
        {"<!DOCTYPE html>\n", "HTML"},
        {"CRAM\3", "samtools fastq"},
        {"PK\3\4", "zip"},
        {"\x28\xB5\x2F\xFD", "truncated"},
        {"{\"htsget\": {}}\n", "line 1: '{'"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        expect_refusal(read_text(examples[i].text), examples[i].outcome);
    expect_refusal(read_path(file_with("a", "A\0C\0", 4), (reading){0}), "binary data");
    expect_refusal(read_path(file_with("a", ">a\nA\n>b \0\nA\n>c\n", 15), (reading){0}),
                   "line 3: a NUL");
    expect_refusal(read_path(file_with("a", "\t\0\0\0\16SnapGene", 13), (reading){0}), "GenBank");
    expect_refusal(read_path("GATTACA", (reading){0}), "add --literal");
    expect_refusal(read_path("/", (reading){0}), "/: Is a directory");
    expect_refusal(read_path("data:,>a", (reading){0}), "No such file");
}

Test(formats, a_tar_archive_is_told_from_mustard)
{
    static const char archive[512] = {'a', [257] = 'u', 's', 't', 'a', 'r'};
    expect_refusal(read_path(file_with("a", archive, sizeof archive), (reading){0}), "tar archive");
    cr_expect_str_eq(read_text(formatted(">a%smustard\nAC\n", repeated(" ", 254))), "a:AC ");
}

/* The vector copies and the byte-by-byte table must agree, in every lane. */
Test(formats, every_byte_in_every_place)
{
    for (int byte = 1; byte < 256; byte++) {
        const char *letters = repeated("A", (size_t)byte % 33 + 1);
        const char *path = file_of(formatted(">a\nA\n>b\n%s%cC\nA\n>c\n", letters, byte));
        const int upper = toupper(byte), base = upper == 'U' ? 'T' : upper == 'X' ? 'N' : upper;
        const char *dna = read_path(path, (reading){.alphabet = ADIAG_ALPHABET_DNA});
        const char *protein = read_path(path, (reading){.alphabet = ADIAG_ALPHABET_PROTEIN});
        if (isspace(byte) || isdigit(byte) || byte == '-' || byte == '.') {
            cr_expect_str_eq(dna, formatted("a:A b:%sCA c: ", letters));
            cr_expect_str_eq(byte == '.' ? strstr(protein, "] ") + 2 : protein, dna);
            continue;
        }
        if (strchr("ACGTRYSWKMBDHVN", base))
            cr_expect_str_eq(dna, formatted("a:A b:%s%cCA c: ", letters, base));
        else
            expect_refusal(dna, "line 4: ");
        if (isalpha(byte) || byte == '*')
            cr_expect_str_eq(protein, formatted("a:A b:%s%cCA c: ", letters, upper));
        else
            expect_refusal(protein, "line 4: ");
    }
}

Test(formats, an_odd_record_late_in_a_large_file)
{
    expect_refusal(read_text(formatted("%s>odd\nACGT\nACEF\n", repeated(">r\nACGTAC\n", 50000))),
                   "line 100003: 'E' at position 7 of odd");
    expect_refusal(
        read_text(formatted("%s@odd\nAC\n+\nIII\n", repeated("@r\nACGT\n+\nIIII\n", 50000))),
        "line 200004: odd has more qualities");
}

Test(formats, a_header_may_fill_one_mebibyte)
{
    const char *name = repeated("n", (1 << 20) - 1);
    cr_expect(strcmp(read_text(formatted(">%s\nAC\n", name)), formatted("%s:AC ", name)) == 0);
    expect_refusal(read_text(formatted(">a\nAC\n>%sn\nAC\n>b\n", name)),
                   "line 3: the header is longer than the limit of 1 MiB");
}

static const char *bam_from(const char *sam_path)
{
    const char *path = file_with("in.bam", "", 0);
    samFile *in = sam_open(sam_path, "r"), *out = sam_open(path, "wb");
    sam_hdr_t *header = sam_hdr_read(in);
    bam1_t *record = bam_init1();
    cr_assert(header && sam_hdr_write(out, header) == 0);
    while (sam_read1(in, header, record) >= 0)
        cr_assert(sam_write1(out, header, record) >= 0);
    bam_destroy1(record);
    sam_hdr_destroy(header);
    cr_assert(sam_close(in) == 0 && sam_close(out) == 0);
    return path;
}

static const char aligned_reads[] =
    "@SQ\tSN:t\tLN:99\n"
    "a\t16\tt\t1\t9\t1S2M\t*\t0\t0\tAAC\tABC\tNM:i:0\n"
    "a\t256\tt\t1\t9\t2M\t*\t0\t0\tAA\t*\n"
    "a\t2064\tt\t1\t9\t2M\t*\t0\t0\tAA\t*\n"
    "b\t16\tt\t1\t9\t15M\t*\t0\t0\tACGTRYKMBVDHSWN\t*\n" SAM_LINE("c", "4", "ACGT", "!~II");

Test(formats, sam_and_bam_give_the_reads_as_sequenced)
{
    const char *sam_path = file_of(aligned_reads);
    const reading dna = {.alphabet = ADIAG_ALPHABET_DNA};
    const char *reads = "a:GTT:CBA b:NWSDHBVKMRYACGT c:ACGT:!~II ";
    cr_expect_str_eq(read_path(sam_path, dna), reads);
    cr_expect_str_eq(read_path(bam_from(sam_path), dna), reads);
}

Test(formats, reads_keep_their_mates_groups_and_own_tags)
{
    const char *groups = "@RG\tID:one\tSM:s\n@RG\tID:two\n";
    const char *text =
        formatted("@HD\tVN:1.6\n@SQ\tSN:t\tLN:99\n%s@PG\tID:bwa\n"
                  "a\t83\tt\t1\t9\t3M\t=\t1\t3\tAAC\t*\tNM:i:0\tRG:Z:one\tMD:Z:3\tMM:Z:C+m?,0;\tML:"
                  "B:C,250\tAS:i:-300\n"
                  "a\t1699\tt\t1\t9\t2M1H\t=\t1\t3\tCC\t*\tMM:Z:C+m?,2;\tML:B:C,9\tCB:Z:AC-1\tSA:Z:"
                  "t,1,+,1M,0,0;\n"
                  "b\t4\t*\t0\t0\t*\t*\t0\t0\tGT\t*\tXM:i:2\tts:A:+\tOQ:Z:AB\tqs:f:1.5\n"
                  "c\t4\t*\t0\t0\t*\t*\t0\t0\tGT\t*\tXM:Z:ACGT\tZS:Z:R\tts:i:70000\n",
                  groups);
    const char *reads = formatted("%sa{65 RG:Z:one MM:Z:C+m?,0; ML:B:C,250}:GTT a{1665 "
                                  "CB:Z:AC-1}:CC b{0 qs:f:1.5}:GT c{0 XM:Z:ACGT ts:i:70000}:GT ",
                                  groups);
    const reading kept = {.sam = true, .twice = true, .block_records = 3};
    cr_expect_str_eq(read_path(file_of(text), kept), reads);
    cr_expect_str_eq(read_path(pipe_of(text), kept), reads);
    cr_expect_str_eq(read_path(bam_from(file_of(text)), kept), reads);
    cr_expect_str_eq(read_path(file_of(">a\nAC\n"), kept), "a:AC ");
}

Test(formats, a_part_of_a_read_loses_its_base_modifications)
{
    const char *path = file_of(SAM_LINE("a", "4", "A", "*\tRG:Z:y")
                                   SAM_LINE("b", "4", "ACC", "*\tMM:Z:C+m,1;\tRG:Z:x"));
    cr_expect_str_eq(read_path(path, (reading){.sam = true, .region = "b:3"}),
                     "b{0 RG:Z:x}@2/3:C ");
}

Test(formats, a_malformed_tag_is_left_out_with_one_warning)
{
    const char *path = file_of(SAM_LINE("a", "4", "A", "*\t1:N:0:ACGT\tRG:Z:x\t")
                                   SAM_LINE("b", "4", "C", "*\tXY:q:1"));
    cr_expect_str_eq(read_path(path, (reading){.sam = true}),
                     "[a has a malformed tag; such tags are left out] a{0 RG:Z:x}:A b{0}:C ");
    cr_expect_str_eq(read_path(path, (reading){0}), "a:A b:C ");
}

Test(formats, bam_cut_inside_a_record_is_refused)
{
    char bytes[1000];
    BGZF *bam_file = bgzf_open(bam_from(file_of(aligned_reads)), "r");
    const ssize_t size = bgzf_read(bam_file, bytes, sizeof bytes);
    cr_assert(size > 0 && bgzf_close(bam_file) == 0);
    size_t accepted = 0;
    for (size_t cut = 4; cut < (size_t)size; cut++)
        accepted += !strstr(read_path(compressed_file("w", bytes, cut), (reading){0}), "error: ");
    cr_expect_eq(accepted, 4, "only a cut between two of the five records can go unseen");
}
