#include "cli/command_line.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/request_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The last child, which sees what the command's parsers leave. */
static error_t parse_leftover(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_INIT)
        state->err_stream = NULL; /* getopt's one line is enough */
    if (key == ARGP_KEY_ARG)
        usage_error("unexpected argument '%s'; see '%s --help'", value, state->name);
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

void parse_command_line(const struct argp *argp, int argc, char **argv, void *input)
{
    list_request_options();
    static const struct argp leftover = {.parser = parse_leftover};
    const struct argp_child children[] = {{.argp = argp}, {.argp = &leftover}, {0}};
    const struct argp whole = {.children = children};
    refuse_blast_options(argc, argv);
    /* argp's own help would bring its hidden --HANG, for which --H is short. */
    const error_t failure = argp_parse(&whole, argc, argv, ARGP_NO_HELP, NULL, input);
    if (failure == ENOMEM)
        exit(print_failure(ADIAG_ERROR_MEMORY, &(adiag_error){"out of memory"}));
    if (failure)
        exit(EXIT_USAGE);
}

static char *const *words_given;

void set_command_line(char *const *words)
{
    words_given = words;
}

char *const *command_line(void)
{
    return words_given;
}
