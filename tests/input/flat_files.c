/* GenBank and EMBL. */
#include "base/numbers.h"
#include "reading.h"

TestSuite(flat_files, .fini = forget_files);

#define GENBANK_TOP                                                                     \
    "LOCUS       pX                        12 bp    DNA     circular SYN 01-JAN-2020\n" \
    "DEFINITION  A small\n"                                                             \
    "            plasmid.\n"                                                            \
    "COMMENT     See https:\n"                                                          \
    "            //example.org\n"                                                       \
    "            ORIGIN of replication\n"                                               \
    "FEATURES             Location/Qualifiers\n"                                        \
    "                     /translation=\"MKV\"\n"
#define GENBANK GENBANK_TOP "ORIGIN      \n        1 gattacagat ry\n//\n"
#define EMBL                                             \
    "ID   X1; SV 1; linear; mRNA; STD; PLN; 5 BP.\nXX\n" \
    "DE   First line\nDE   second line.\nXX\n"           \
    "SQ   Sequence 5 BP; 1 A; 1 C; 1 G; 2 T; 0 other;\n" \
    "     acguu                                        5\n//\n"
#define NBSP "\xC2\xA0"
#define PLASMID "pX(A small plasmid)circular:GATTACAGATRY "
#define MESSENGER "X1.1(First line second line.):ACGTT "
#define ACGT "ORIGIN\n 1 ACGT\n//\n"

Test(flat_files, accepted)
{
    static const text_example examples[] = {
        {GENBANK, PLASMID},
        {EMBL, MESSENGER},
        {"\n" GENBANK "\n\n" EMBL GENBANK, PLASMID MESSENGER PLASMID},
        {"LOCUS a 4 bp\rORIGIN\r1 acgt\r//LOCUS b 4 bp\r\n" ACGT, "a():ACGT b():ACGT "},
        {"LOCUS       Exported File 4bp ds-DNA CIRCULAR\nDEFINITION  .\n" ACGT,
         "Exported_File()circular:ACGT "},
        {"LOCUS       4 bp DNA\n" ACGT "LOCUS\n" ACGT, "1():ACGT 2():ACGT "},
        {"LOCUS       circular 4 bp\n" ACGT "LOCUS       7 4 bp\n" ACGT,
         "circular():ACGT 7():ACGT "},
        {"LOCUS a 4 bp\nVERSION     NC_1.2  GI:3\n" ACGT "LOCUS b 4 bp\nVERSION .\n" ACGT,
         "NC_1.2():ACGT b():ACGT "},
        {"LOCUS a 4 bp\n" ACGT "LOCUS b 4 bp\nVERSION     X1.1\n" ACGT, "a():ACGT X1.1():ACGT "},
        {"LOCUS my circular 90 bp  insert 4 bp\n" ACGT, "my_circular_90_bp_insert():ACGT "},
        {"LOCUS cov_3.144 bp\nFEATURES\n     source  1..4\n" ACGT, "cov_3.14():ACGT "},
        {"ID   U1 standard; 1 BP.\nSV   U1.7\nSQ\n a\n//\n", "U1.7():A "},
        {"LOCUS       a 6 bp\nORIGIN\n1 ac--gt\n//", "a():ACGT "},
        {"LOCUS       p 4 aa\nORIGIN\n 1 acxu\n//\n", "p():ACXU "},
        {"ID   P_HUMAN   Reviewed;   3 AA.\nSQ   SEQUENCE   3 AA;\n     MKV\n//\n",
         "P_HUMAN():MKV "},
        {"ID   old standard; circular DNA; SYN; 1 BP.\nSQ\n a\n//\n", "old()circular:A "},
        {"LOCUS" NBSP "web" NBSP "4" NBSP "bp" NBSP "circular" NBSP "\nDEFINITION" NBSP
         "From\n" NBSP "a page.\nORIGIN" NBSP "\n" NBSP "1" NBSP "acgt\n//\n",
         "web(From a page)circular:ACGT "},
        {"ID   web;" NBSP "1" NBSP "BP.\nDE" NBSP "Pasted\nSQ" NBSP "\n a\n//\n", "web(Pasted):A "},
        {"GBSYN1.SEQ   Genetic Sequence Data Bank\n\n" EMBL,
         "[line 1: skipping the text above the first header] " MESSENGER},
        {"ID list\n>a\nAC\n", "[line 1: skipping the text above the first header] a():AC "}};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        cr_expect_str_eq(
            read_path(file_of(examples[i].text), (reading){.descriptions = true, .twice = true}),
            examples[i].outcome);
}

Test(flat_files, refused)
{
    static const text_example examples[] = {
        {GENBANK_TOP "CONTIG      join(A1.1:1..12)\n//\n",
         "line 1: the GenBank record pX has no letters"},
        {EMBL "ID   X2; 0 BP.\nSQ\n//\n", "line 9: the EMBL record X2 has no letters"},
        {GENBANK_TOP "ORIGIN\n 1 gatta\n//\n", "pX has 5 letters, but its LOCUS line says 12"},
        {GENBANK_TOP "ORIGIN\n 1 gatta\n" GENBANK,
         "line 11: a new record starts before the '//' of pX"},
        {GENBANK_TOP "ORIGIN\n 1 gatta ?\n//\n", "line 10: '?' at position 6 of pX"},
        {"LOCUS cov_3.144 bp\n" ACGT, "line 1: the name has run into the length"},
        {GENBANK ">a\nACGT\n", "line 12: after '//', a record must start with LOCUS or ID"},
        {"  LOCUS a 4 bp\n  ORIGIN\n  1 acgt\n  //\n", "its lines are indented"},
        {ACGT GENBANK, "the first record has lost its LOCUS or ID line"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        expect_refusal(read_text(examples[i].text), examples[i].outcome);
}

Test(flat_files, every_cut_inside_a_record_is_refused)
{
    static const char text[] = GENBANK EMBL;
    for (size_t cut = 0; cut < strlen(text) - 1; cut++)
        if (cut != strlen(GENBANK) && cut != strlen(GENBANK) - 1)
            expect_refusal(read_path(file_with("cut.gb", text, cut), (reading){0}),
                           cut ? "truncated" : "empty");
}

Test(flat_files, take_regions_and_are_never_masked)
{
    const char *path = file_of(GENBANK "LOCUS       contigs 9 bp\n//\n" EMBL);
    cr_expect_str_eq(read_path(path, (reading){.region = "X1.1:2-3", .mask = true}),
                     "X1.1<CG>@1/5:CG ");
}
