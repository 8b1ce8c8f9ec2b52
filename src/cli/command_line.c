#include "cli/command_line.h"

#include "base/numbers.h"
#include "io/arrays/table.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_KEY = 256, KEY_USAGE = FIRST_KEY + MOST_OPTIONS, MAX_THREADS = 1024 };

char *const *command_line;

static void add_row(syntax *self, struct argp_option row)
{
    assert(self->count + 1 < MOST_OPTIONS);
    self->rows[self->count++] = row;
}

void add_option(syntax *self, const char *name, const char *value, option_taker *take, void *field,
                const char *help)
{
    self->takers[self->count].name = name;
    self->takers[self->count].take = take;
    self->takers[self->count].field = field;
    add_row(self, (struct argp_option){name + 2, FIRST_KEY + (int)self->count, value, 0, help,
                                       self->group});
}

void add_letter(syntax *self, char letter)
{
    self->rows[self->count - 1].key = (unsigned char)letter;
}

void add_heading(syntax *self, int group, const char *heading)
{
    self->group = group;
    add_row(self, (struct argp_option){.doc = heading, .group = group});
}

static error_t parse_word(int key, char *text, struct argp_state *state)
{
    syntax *self = state->input;
    if (key == ARGP_KEY_INIT)
        state->err_stream = NULL; /* getopt's one line is enough */
    if (key == KEY_USAGE || key == '?' || key == 'h')
        argp_state_help(state, stdout,
                        key == KEY_USAGE ? ARGP_HELP_USAGE | ARGP_HELP_EXIT_OK
                                         : ARGP_HELP_STD_HELP);
    if (key == ARGP_KEY_ARG) {
        if (state->arg_num >= self->most_arguments)
            usage_error("unexpected argument '%s'; see '%s --help'", text, state->name);
        self->arguments[state->arg_num] = text;
        return 0;
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->rows[i].key == key) {
            self->takers[i].take(self->takers[i].name, text, self->takers[i].field);
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
}

/* getopt would read BLAST's -outfmt as "-o utfmt", and then complain of another word. */
static void refuse_blast_options(int argc, char **argv)
{
    static const struct {
        const char *theirs, *ours;
    } known[] = {{"-outfmt", "-f blast6, or -f tsv with --columns"},
                 {"--outfmt", "-f blast6, or -f tsv with --columns"},
                 {"-out", "-o"},
                 {"-query", "the query file as the first argument"},
                 {"-db", "a FASTA file as the second argument"},
                 {"-subject", "the target file as the second argument"},
                 {"-evalue", "--max-evalue"},
                 {"-max_target_seqs", "--top"},
                 {"-perc_identity", "--min-identity"},
                 {"-num_threads", "--threads"}};
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (strcmp(argv[at], known[i].theirs) == 0)
                usage_error("%s is BLAST's option; give %s", argv[at], known[i].ours);
}

static void take_device(const char *option, const char *text, void *field)
{
    (void)option;
    OR_QUIT(read_device(text, field, &error));
}

static void take_size(const char *option, const char *text, void *field)
{
    OR_QUIT(read_size(option, text, field, &error));
}

static void take_threads(const char *option, const char *text, void *field)
{
    *(int *)field = (int)parse_count(option, text, 1, MAX_THREADS);
}

void parse_command(syntax *self, invocation *work, int argc, char **argv)
{
    add_heading(self, 9, "Options of every command:");
    add_option(
        self, "--device", "WHERE", take_device, &work->device,
        "auto (default), cpu, gpu or gpu:N[,N...]; auto takes a GPU if the job repays its start");
    add_option(self, "--threads", "N", take_threads, &work->threads,
               "CPU threads (default: the cores this process may use)");
    add_letter(self, 't');
    add_option(self, "--max-memory", "SIZE", take_size, &work->max_memory,
               "Budget for work space, such as 512M or 8G; it never changes a result");
    add_option(self, "--no-pruning", NULL, take_switch, &work->no_pruning,
               "Turn every shortcut off and fill all cells, for benchmarks and checks");
    add_option(self, "--output", "FILE", take_text, &work->output,
               "Write to FILE, whole or not at all");
    add_letter(self, 'o');
    add_option(self, "--verbose", NULL, take_switch, &work->verbose,
               "Report the engine, the work done and its speed");
    add_letter(self, 'v');
    add_option(self, "--quiet", NULL, take_switch, &work->quiet, "No warnings and no progress bar");
    add_letter(self, 'q');
    add_row(self, (struct argp_option){"help", '?', NULL, 0, "Show this help", -1});
    add_row(self, (struct argp_option){.key = 'h', .flags = OPTION_ALIAS | OPTION_HIDDEN});
    add_row(self,
            (struct argp_option){"usage", KEY_USAGE, .doc = "Show a short list of the options"});
    const struct argp whole = {self->rows, parse_word, self->usage, .doc = self->help};
    refuse_blast_options(argc, argv);
    /* argp's own help would bring its hidden --HANG, for which --H is short. */
    const error_t failure = argp_parse(&whole, argc, argv, ARGP_NO_HELP, NULL, self);
    must(failure != ENOMEM);
    if (failure)
        exit(EXIT_USAGE);
    if (work->verbose && work->quiet)
        usage_error("--verbose and --quiet contradict each other");
}

/* ---- Values ---- */

uint64_t parse_count(const char *option, const char *text, uint64_t lowest, uint64_t highest)
{
    uint64_t count = 0;
    OR_QUIT(read_count(option, text, lowest, highest, &count, &error));
    return count;
}

void take_switch(const char *option, const char *text, void *field)
{
    (void)option, (void)text;
    *(bool *)field = true;
}

void take_text(const char *option, const char *text, void *field)
{
    (void)option;
    *(const char **)field = text;
}

void take_positive(const char *option, const char *text, void *field)
{
    *(uint64_t *)field = parse_count(option, text, 1, UINT64_MAX);
}

void take_decimal_mark(const char *option, const char *text, void *field)
{
    (void)option;
    static const char *const marks[] = {
        [DECIMAL_AUTO] = "auto", [DECIMAL_POINT] = "point", [DECIMAL_COMMA] = "comma"};
    *(decimal_mark *)field =
        (decimal_mark)parse_choice("decimal mark", text, marks, COUNT_OF(marks));
}

size_t parse_choice(const char *what, const char *text, const char *const *names, size_t count)
{
    size_t index = 0;
    OR_QUIT(read_word(what, text, names, count, &index, &error));
    return index;
}

size_t choose_format(const char *given, const char *path, const char *const *names, size_t count)
{
    if (given)
        return parse_choice("format", given, names, count);
    const size_t named = find_word(path_extension(path, false).text, names, count);
    return named < count ? named : 0;
}

size_t parse_listed(const char *what, const char *text, name_list list)
{
    const word_list names = list_words(list);
    return parse_choice(what, text, names.at, names.count);
}
