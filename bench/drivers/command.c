#include "command.h"

#include <stdlib.h>
#include <string.h>

command command_parse(char *line)
{
    line[strcspn(line, "\n")] = '\0';
    command self = {.verb = strsep(&line, "\t")};
    while (line) {
        if (self.field_count == COMMAND_MAX_FIELDS)
            errx(1, "%s: too many fields", self.verb);
        self.fields[self.field_count++] = strsep(&line, "\t");
    }
    return self;
}

const char *command_text(const command *self, const char *key, const char *otherwise)
{
    const size_t length = strlen(key);
    for (size_t i = 0; i < self->field_count; i++)
        if (strncmp(self->fields[i], key, length) == 0 && self->fields[i][length] == '=')
            return self->fields[i] + length + 1;
    return otherwise;
}

double command_number(const command *self, const char *key, double otherwise)
{
    const char *text = command_text(self, key, NULL);
    if (!text)
        return otherwise;
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end)
        errx(1, "%s: '%s' is not a number", key, text);
    return number;
}

bool command_flag(const command *self, const char *key)
{
    return command_number(self, key, 0) != 0;
}

size_t command_choice(const command *self, const char *key, const char *const *names, size_t count)
{
    const char *text = command_text(self, key, names[0]);
    for (size_t i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    errx(1, "%s: '%s' is unknown", key, text);
}

void require(adiag_status status, const adiag_error *error)
{
    if (status != ADIAG_OK)
        errx(1, "%s", error->message);
}

void *require_memory(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        errx(1, "out of memory");
    return memory;
}
