#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const cgroup_files own_cgroups = {"/proc/self/cgroup", "/sys/fs/cgroup"};

/* The positive number that follows `label` in a small file, or NaN, which fmin ignores. */
static double read_number(const char *folder, const char *name, const char *label)
{
    char text[PATH_MAX];
    if (snprintf(text, sizeof text, "%s/%s", folder, name) >= (int)sizeof text)
        return NAN;
    FILE *file = fopen(text, "re");
    if (!file)
        return NAN;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    const char *found = strstr(text, label);
    const long long number = found ? strtoll(found + strlen(label), NULL, 10) : 0;
    return number > 0 ? (double)number : (double)NAN;
}

static double core_quota(const char *folder)
{
    return fmin(read_number(folder, "cpu.max", "") / read_number(folder, "cpu.max", " "),
                read_number(folder, "cpu.cfs_quota_us", "") /
                    read_number(folder, "cpu.cfs_period_us", ""));
}

/* What is left of a limit on memory, or NaN without one. The use includes cached files, which the
 * kernel gives up on demand. A group may run past memory.high and is then only slowed, so some
 * memory is always said to be left. */
static double memory_left(const char *folder, double limit, const char *use_file,
                          const char *active_label, const char *inactive_label)
{
    if (isnan(limit))
        return limit;
    const double cached = fmax(0, read_number(folder, "memory.stat", active_label)) +
                          fmax(0, read_number(folder, "memory.stat", inactive_label));
    const double used = fmax(0, read_number(folder, use_file, "") - cached);
    return fmax(limit - used, limit / 16);
}

/* Version 2 of cgroups, then version 1. */
static double memory_quota(const char *folder)
{
    const double limit =
        fmin(read_number(folder, "memory.max", ""), read_number(folder, "memory.high", ""));
    return fmin(memory_left(folder, limit, "memory.current", "\nactive_file", "\ninactive_file"),
                memory_left(folder, read_number(folder, "memory.limit_in_bytes", ""),
                            "memory.usage_in_bytes", "total_active_file", "total_inactive_file"));
}

/* The tightest quota on this process's cgroup and those above it, or NaN. Each line of the list is
 * "id:controllers:path", and version 2 names no controllers. */
static double cgroup_limit(cgroup_files files, const char *controller,
                           double (*quota)(const char *folder))
{
    double limit = NAN;
    FILE *list = fopen(files.list, "re");
    if (!list)
        return limit;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, list)) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        char folder[PATH_MAX];
        if (!group || (*controllers && !strstr(controllers, controller)) ||
            snprintf(folder, sizeof folder, "%s/%s%s", files.root, controllers, group) >= PATH_MAX)
            continue;
        for (; strlen(folder) > strlen(files.root); *strrchr(folder, '/') = '\0')
            limit = fmin(limit, quota(folder));
    }
    (void)fclose(list);
    return limit;
}

double cgroup_free_memory(cgroup_files files)
{
    return cgroup_limit(files, "memory", memory_quota);
}

int usable_cores(void)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin((double)cores, ceil(cgroup_limit(own_cgroups, "cpu", core_quota))));
}

static double address_space(void)
{
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 ? (double)space.rlim_cur : (double)INFINITY;
}

size_t usable_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, 1024 * read_number("/proc", "meminfo", "MemAvailable:"));
    bytes = fmin(bytes, cgroup_free_memory(own_cgroups));
    return (size_t)fmin(bytes, address_space());
}

int affordable_threads(void)
{
    size_t stack = 0;
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
    return (int)fmin(INT_MAX, address_space() / 4 / fmax(1, (double)stack));
}
