#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAMES_TRIED = 1000 };

_Noreturn static void fail(const output *self)
{
    self->quit(ADIAG_ERROR_WRITE, "cannot write %s: %s", self->name.text,
               strerror(errno ? errno : EIO));
}

file_extension path_extension(const char *path, bool under_gzip)
{
    const char *name = path ? basename(path) : "";
    const char *end = strrchr(name, under_gzip && is_gzip_path(name) ? '.' : '\0');
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    file_extension found = {""};
    if (dot)
        snprintf(found.text, sizeof found.text, "%.*s", (int)(end - dot - 1), dot + 1);
    return found;
}

bool is_gzip_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && (strcasecmp(dot, ".gz") == 0 || strcasecmp(dot, ".bgz") == 0);
}

bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return path &&
           (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other)) == 0 &&
           other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* These stand for a file that the caller has open, and renaming over it would cut the caller off.
 */
static bool names_a_descriptor(const char *path)
{
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0;
}

/* Writes the path of `name` as seen from the folder that holds `path`. */
static bool beside(char result[PATH_MAX], const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    if (snprintf(result, PATH_MAX, "%.*s%s", folder, path, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

/* A symbolic link stays, and the file that it names is replaced, or made. */
static bool find_destination(output *self, const char *path)
{
    if (!beside(self->destination, "", path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX], next[PATH_MAX];
        const ssize_t length = readlink(self->destination, link, sizeof(link) - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        if (!beside(next, self->destination, link))
            return false;
        memcpy(self->destination, next, strlen(next) + 1);
    }
    errno = ELOOP;
    return false;
}

static int create_temporary(output *self)
{
    for (int attempt = 0; attempt < MAX_NAMES_TRIED; attempt++) {
        char name[64];
        snprintf(name, sizeof(name), ".antidiag-%ld-%d.part", (long)getpid(), attempt);
        if (!beside(self->temporary, self->destination, name))
            return -1;
        self->unfinished = true; /* first, so that no signal finds a file it does not know of */
        const int descriptor = open(self->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        self->unfinished = descriptor >= 0;
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* `old` is the file that is there now, if any. */
static int open_descriptor(output *self, const char *path, const struct stat *old)
{
    if (old && (!S_ISREG(old->st_mode) || names_a_descriptor(path)))
        return open(path, O_WRONLY | O_CLOEXEC | (S_ISREG(old->st_mode) ? O_APPEND : 0));
    if ((old && access(path, W_OK) != 0) || !find_destination(self, path))
        return -1;
    const int descriptor = create_temporary(self);
    if (descriptor >= 0 && old)
        (void)fchmod(descriptor, old->st_mode & ACCESSPERMS); /* some file systems have no modes */
    return descriptor;
}

void output_open(output *self, const char *path, const char *const *inputs, size_t input_count)
{
    const bool standard = !path || strcmp(path, "-") == 0;
    self->name = shorten_path(standard ? "standard output" : path);
    struct stat old;
    const bool exists = (standard ? fstat(STDOUT_FILENO, &old) : stat(path, &old)) == 0;
    if (!exists && (standard || errno != ENOENT || !path[0]))
        fail(self);
    for (size_t i = 0; exists && S_ISREG(old.st_mode) && i < input_count; i++)
        if (is_same_file(inputs[i], &old))
            self->quit(ADIAG_ERROR_ARGUMENT, "%s is also an input; choose another output",
                       self->name.text);

    const int descriptor =
        standard ? dup(STDOUT_FILENO) : open_descriptor(self, path, exists ? &old : NULL);
    self->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!self->file)
        fail(self);
    const char *no_colour = getenv("NO_COLOR");
    self->terminal = isatty(descriptor);
    self->colour = takes_escapes(self->file) && !(no_colour && *no_colour);
}

void output_flush(output *self)
{
    if (ferror(self->file) || fflush(self->file) != 0)
        fail(self);
}

void output_write(output *self, const void *bytes, size_t size)
{
    if (size > 0)
        fwrite(bytes, 1, size, self->file);
    output_flush(self);
}

void output_commit(output *self)
{
    FILE *file = self->file;
    self->file = NULL;
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed ||
        (self->unfinished && rename(self->temporary, self->destination) != 0))
        fail(self);
    self->unfinished = false;
}

void output_remove_temporary(output *self)
{
    if (self->unfinished)
        unlink(self->temporary);
    self->unfinished = false;
}

bool takes_escapes(FILE *file)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(file)) && !(kind && strcmp(kind, "dumb") == 0);
}
