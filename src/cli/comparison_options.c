#include "cli/comparison_options.h"

#include "cli/messages.h"
#include "cli/pair_options.h"

#include <string.h>

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

typedef struct long_help {
    char text[1024];
} long_help;

static long_help with_names(const char *text, name_list list)
{
    const word_list names = list_words(list);
    long_help help;
    snprintf(help.text, sizeof(help.text), "%s %s", text, join_words(names.at, names.count).text);
    return help;
}

static void take_part(const char *option, const char *value, void *field)
{
    comparison_options *self = field;
    const char *slash = strchr(value, '/');
    char part[32];
    if (!slash || (size_t)(slash - value) >= sizeof(part))
        usage_error("--part needs K/N, such as 3/16, not '%s'", value);
    snprintf(part, sizeof(part), "%.*s", (int)(slash - value), value);
    self->parts = (uint32_t)parse_count(option, slash + 1, 1, UINT32_MAX);
    self->part = (uint32_t)parse_count(option, part, 1, self->parts);
}

static void take_format(const char *option, const char *value, void *field)
{
    *(const report_format **)field = report_format_at(parse_listed(option + 2, value, format_name));
}

static void take_mapq(const char *option, const char *value, void *field)
{
    comparison_options *self = field;
    self->mapq = (int)parse_count(option, value, 0, UNKNOWN_MAPPING_QUALITY);
    self->mapq_given = true;
}

void parse_comparison(syntax *words, comparison_options *self, int argc, char **argv)
{
    const long_help formats = with_names(
        "By default the extension of --output decides, and else it is pretty in align and tsv in "
        "search. One of",
        format_name);
    const long_help columns = with_names("The columns of tsv and json, with commas between; a "
                                         "leading + adds to the usual ones. Any of",
                                         column_name);
    self->mapq = UNKNOWN_MAPPING_QUALITY;
    add_heading(words, ADIAG_TOPIC_FINDING, "What to find:");
    add_topic(words, ADIAG_TOPIC_FINDING, &self->pair);
    add_option(words, "--part", "K/N", take_part, self,
               "Only the K-th of N runs of queries; the parts' rows, in order, are those of one "
               "whole run");
    add_heading(words, ADIAG_TOPIC_FILTER, "Filters:");
    add_topic(words, ADIAG_TOPIC_FILTER, &self->pair);
    add_heading(words, ADIAG_TOPIC_OUTPUT, "Output:");
    add_topic(words, ADIAG_TOPIC_OUTPUT, &self->pair);
    add_option(words, "--format", "FORMAT", take_format, &self->format, formats.text);
    add_letter(words, 'f');
    add_option(words, "--columns", "LIST", take_text, &self->column_names, columns.text);
    add_option(words, "--mapq", "N", take_mapq, self,
               "The mapping quality in sam, bam and paf (default: 255, unknown)");
    parse_pair_command(words, &self->pair, &self->common, argc, argv);
}
