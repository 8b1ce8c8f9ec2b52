#include "cli/comparison_options.h"

#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/pair_options.h"
#include "cli/request_options.h"

#include <string.h>

enum { KEY_PART = 256, KEY_COLUMNS, KEY_MAPQ };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "What to find:", ADIAG_TOPIC_FINDING},
    {"part", KEY_PART, "K/N", 0,
     "Only the K-th of N runs of queries; the parts' rows, in order, are those of one whole run",
     0},
    {NULL, 0, NULL, 0, "Filters:", ADIAG_TOPIC_FILTER},
    {NULL, 0, NULL, 0, "Output:", ADIAG_TOPIC_OUTPUT},
    {"format", 'f', "FORMAT", 0,
     "By default the extension of --output decides, and else it is pretty in align and tsv in "
     "search. One of",
     0},
    {"columns", KEY_COLUMNS, "LIST", 0,
     "The columns of tsv and json, with commas between; a leading + adds to the usual ones. Any of",
     0},
    {"mapq", KEY_MAPQ, "N", 0, "The mapping quality in sam, bam and paf (default: 255, unknown)",
     0},
    {0},
};

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

static char *complete_help(int key, const char *text, void *input)
{
    (void)input;
    if (key == 'f' || key == KEY_COLUMNS)
        return help_with_names(text, key == 'f' ? format_name : column_name);
    return text ? strdup(text) : NULL;
}

static void parse_part(comparison_options *self, const char *value)
{
    const char *slash = strchr(value, '/');
    char part[32];
    if (!slash || (size_t)(slash - value) >= sizeof(part))
        usage_error("--part needs K/N, such as 3/16, not '%s'", value);
    snprintf(part, sizeof(part), "%.*s", (int)(slash - value), value);
    self->parts = (uint32_t)parse_count("--part", slash + 1, 1, UINT32_MAX);
    self->part = (uint32_t)parse_count("--part", part, 1, self->parts);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    comparison_options *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        self->mapq = UNKNOWN_MAPPING_QUALITY;
        state->child_inputs[0] = state->child_inputs[1] = &self->pair;
        state->child_inputs[2] = &self->common;
        return 0;
    case KEY_PART:
        parse_part(self, value);
        return 0;
    case 'f':
        self->format = report_format_at(parse_listed("format", value, format_name));
        return 0;
    case KEY_COLUMNS:
        self->column_names = value;
        return 0;
    case KEY_MAPQ:
        self->mapq = (int)parse_count("--mapq", value, 0, UNKNOWN_MAPPING_QUALITY);
        self->mapq_given = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {
    {.argp = &pair_argp}, {.argp = &finding_argp}, {.argp = &common_argp}, {0}};

const struct argp comparison_argp = {
    .options = options, .parser = parse_option, .children = children, .help_filter = complete_help};
