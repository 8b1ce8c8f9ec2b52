/* Hands the command line to a subcommand. */
#include "base/numbers.h"
#include "cli/command_line.h"

#include <fcntl.h>
#include <htslib/hts_log.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct command {
    const char *name, *arguments, *summary;
    subcommand *run;
} commands[] = {
    {"align", "QUERY TARGET", "align sequences and show the alignments", run_align},
    {"search", "QUERY DATABASE", "the best hits of each query", run_search},
    {"matrix", "QUERY TARGET", "dump the scoring matrices of one pair", run_matrix},
    {"minmax", "FILE", "minimum and maximum of a table of numbers", run_minmax},
    {"sobel", "INPUT OUTPUT", "edge detection", run_sobel},
    {"pi", "", "Monte Carlo estimate of pi", run_pi},
    {"info", "", "version, vector instructions, GPUs", run_info},
};

static const char *command_name(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index].name : NULL;
}

static void print_help(FILE *out)
{
    fputs("Usage: antidiag COMMAND [OPTION...] ARGUMENT...\n"
          "Exact pairwise sequence alignment on a CPU or a GPU.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-6s %-16s %s\n", commands[i].name, commands[i].arguments,
                commands[i].summary);
    fputs("\n'antidiag COMMAND --help' lists a command's options.\n\n"
          "Examples:\n"
          "  antidiag align --literal GATTACAGATTACA GATTACGATTACA\n"
          "  antidiag align data/examples/hba.fa data/examples/hbb.fa\n"
          "  antidiag search data/examples/hba.fa data/examples/globins.fa\n",
          out);
}

/* Only help and the version go through stdout. Checked at exit, since argp exits after its help. */
static void finish_printing(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(ADIAG_ERROR_WRITE, "cannot write standard output");
}

/* argp reorders the arguments, so the command gets a copy. */
static void run_command(const struct command *command, int argc, char **argv)
{
    char name[32];
    snprintf(name, sizeof(name), "antidiag %s", command->name);
    char **copy = must_have(calloc((size_t)argc + 1, sizeof(*copy)));
    memcpy(copy, argv, (size_t)argc * sizeof(*copy));
    copy[0] = name;
    command->run(argc, copy);
    free(copy);
}

/* A file opened later would take a closed stream's number, and be read or written in its place.
 * The stand-in faces the wrong way, so using it still fails. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* glibc reserves 64 MiB for each thread's heap, which counts against `ulimit -v` even if unused. */
static void limit_heaps(void)
{
    enum { SPACE_PER_HEAP = 512 << 20, MOST_HEAPS = 1024 };
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur / SPACE_PER_HEAP < MOST_HEAPS)
        (void)mallopt(M_ARENA_MAX, 1 + (int)(space.rlim_cur / SPACE_PER_HEAP));
}

static void quit_for_lack_of_memory(void)
{
    quit(ADIAG_ERROR_MEMORY, "out of memory");
}

int main(int argc, char **argv)
{
    limit_heaps();
    fill_closed_streams();
    (void)atexit(finish_printing);
    on_out_of_memory = quit_for_lack_of_memory;
    command_line = argv;
    hts_set_log_level(HTS_LOG_OFF); /* every failure is reported once, in our own words */
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        printf("antidiag %s\n", adiag_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "-?") == 0 ||
        strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (word[0] == '-')
        usage_error("a command must come before '%s'; see 'antidiag --help'", word);
    run_command(&commands[parse_listed("command", word, command_name)], argc - 1, argv + 1);
    return EXIT_SUCCESS;
}
