/* The options of the commands that compare sequences. */
#include "cli/command_line.h"

#include "base/numbers.h"

#include <string.h>
#include <unistd.h>

static void take_request(const char *option, const char *text, void *field)
{
    inputs *self = field;
    adiag_error error;
    const adiag_status status = adiag_request_set(&self->request, option, text, &error);
    /* A built-in name wins over a file, so that a command means the same in every folder. */
    const bool matrix = strcmp(option, "--matrix") == 0;
    if (matrix)
        self->paths[MATRIX] = NULL;
    if (matrix && status != ADIAG_OK && (strpbrk(text, "./") || access(text, F_OK) == 0))
        self->paths[MATRIX] = self->request.scoring.matrix = text;
    else if (status != ADIAG_OK)
        usage_error("%s", error.message);
}

void add_topic(syntax *words, adiag_topic topic, inputs *self)
{
    const adiag_option *option;
    for (size_t index = 0; (option = adiag_option_at(index)); index++)
        if (option->topic == topic)
            add_option(words, option->name, option->value, take_request, self, option->help);
}

static void take_mask(const char *option, const char *text, void *field)
{
    static const char *const masks[] = {"none", "lowercase"};
    *(bool *)field = parse_choice(option + 2, text, masks, COUNT_OF(masks)) == 1;
}

/* Two readers of one pipe would each get a part of it, whatever they call it. */
static void refuse_shared_pipe(const char *one, const char *other)
{
    struct stat file;
    if (one && (strcmp(one, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(one, &file)) == 0 &&
        (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) && is_same_file(other, &file))
        usage_error("'%s' and '%s' are one pipe, which can feed only one input", one, other);
}

static void list_paths(inputs *self)
{
    if (self->literal)
        return;
    memcpy(self->paths, self->arguments, sizeof(self->arguments));
    if (self->arguments[TARGET] && strcmp(self->arguments[QUERY], "-") == 0 &&
        strcmp(self->arguments[TARGET], "-") == 0)
        usage_error("only one input can be standard input");
    for (size_t i = 0; i < PAIR_PATHS; i++)
        refuse_shared_pipe(self->paths[i], self->paths[(i + 1) % PAIR_PATHS]);
}

void parse_pair_command(syntax *words, inputs *self, invocation *work, int argc, char **argv)
{
    *self = (inputs){.request = ADIAG_REQUEST_INIT};
    words->arguments = self->arguments;
    words->most_arguments = COUNT_OF(self->arguments);
    add_heading(words, ADIAG_TOPIC_INPUT, "Input:");
    add_topic(words, ADIAG_TOPIC_INPUT, self);
    add_option(words, "--literal", NULL, take_switch, &self->literal,
               "The arguments are sequences, not files");
    add_option(words, "--query-region", "REGION", take_text, &self->regions[QUERY],
               "Only this NAME[:FROM-TO] of the queries");
    add_option(words, "--target-region", "REGION", take_text, &self->regions[TARGET],
               "The same for the targets");
    add_option(words, "--mask", "WHAT", take_mask, &self->mask_lowercase,
               "lowercase reads lower-case letters as N or X; the default is none");
    add_heading(words, ADIAG_TOPIC_SCORING,
                "Scoring (a gap of k letters costs open + k * extend):");
    add_topic(words, ADIAG_TOPIC_SCORING, self);
    parse_command(words, work, argc, argv);
    list_paths(self);
}
