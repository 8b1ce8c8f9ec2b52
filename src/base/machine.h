/* How much of the machine this process may use. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stddef.h>

/* By affinity and cgroup quota; at least 1. */
int usable_cores(void);

/* A process's list of cgroups, and the folder under which they are mounted. */
typedef struct cgroup_files {
    const char *list, *root;
} cgroup_files;

/* The bytes that the tightest of these cgroups and those above them have left, or NaN. */
double cgroup_free_memory(cgroup_files files);

/* Bytes, by what the system and the cgroup have free, and the limit on address space. */
size_t usable_memory(void);

/* The threads whose stacks fit a quarter of the address space, which `ulimit -v` may make small. */
int affordable_threads(void);

#endif
