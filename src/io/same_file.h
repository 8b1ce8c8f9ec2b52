/* Telling whether two names stand for one file. */
#ifndef IO_SAME_FILE_H
#define IO_SAME_FILE_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* "-" is standard input. False for NULL, and for a file that cannot be found. */
static inline bool stat_input(const char *path, struct stat *file)
{
    return path && (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0;
}

static inline bool same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

#endif
