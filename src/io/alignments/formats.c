/* Finds an output format by its place in the list, or by the name of a file. */
#include "base/numbers.h"
#include "base/words.h"
#include "io/alignments/report.h"

#include <strings.h>

const report_format *report_format_at(size_t index)
{
    static const report_format *const formats[] = {
        &pretty_report, &tsv_report,   &blast6_report,
        &paf_report,    &sam_report,   &bam_report,
        &json_report,   &fasta_report, &identity_matrix_report,
        &vcf_report,    &msa_report,   &summary_report,
        &png_report};
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

const report_format *report_format_of_path(const char *path)
{
    const file_extension named = path_extension(path, true);
    const report_format *format;
    for (size_t i = 0; (format = report_format_at(i)); i++) {
        const size_t count = COUNT_OF(format->extensions);
        if (strcasecmp(named.text, format->name) == 0 ||
            find_word(named.text, format->extensions, count) < count)
            break;
    }
    return format;
}
