/* A driver reads one command a line: a verb, then KEY=VALUE fields, with tabs between them. It
 * answers each with a line of JSON, and ends with a message at the first failure. */
#ifndef DRIVERS_COMMAND_H
#define DRIVERS_COMMAND_H

#include <antidiag/antidiag.h>
#include <err.h>

enum { COMMAND_MAX_FIELDS = 32 };

typedef struct command {
    const char *verb;
    const char *fields[COMMAND_MAX_FIELDS];
    size_t field_count;
} command;

/* The command points into the line. */
command command_parse(char *line);
const char *command_text(const command *self, const char *key, const char *otherwise);
double command_number(const command *self, const char *key, double otherwise);
bool command_flag(const command *self, const char *key);
/* The place of the field's value among the names; 0 if there is no such field. */
size_t command_choice(const command *self, const char *key, const char *const *names, size_t count);

void require(adiag_status status, const adiag_error *error);
void *require_memory(size_t count, size_t size);

#endif
