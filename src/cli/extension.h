/* Telling a format from the name of the output. */
#ifndef CLI_EXTENSION_H
#define CLI_EXTENSION_H

#include <string.h>
#include <strings.h>

/* Without its dot; "" if there is none or the path is NULL. */
static inline const char *path_extension(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

/* The index of the path's extension among the names, in any letter case; `count` if it is none. */
static inline size_t find_extension(const char *path, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && strcasecmp(path_extension(path), names[index]) != 0)
        index++;
    return index;
}

#endif
