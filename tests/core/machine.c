/* The memory that a cgroup leaves, read from made-up copies of the kernel's files. */
#include "base/machine.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[] = P_tmpdir "/antidiag-cgroup-XXXXXX";

static void make_root(void)
{
    cr_assert(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_root(void)
{
    (void)nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static double left(void)
{
    char list[PATH_MAX];
    snprintf(list, sizeof list, "%s/list", root);
    return cgroup_free_memory((cgroup_files){list, root});
}

TestSuite(cgroup, .init = make_root, .fini = remove_root);

Test(cgroup, leaves_the_lower_limit_less_what_cannot_be_given_up)
{
    put("list", "0::/job/step\n");
    put("job/step/memory.max", "max\n");
    put("job/step/memory.high", "max\n");
    put("job/step/memory.current", "1000\n");
    cr_assert(isnan(left()));
    put("job/step/memory.max", "8000\n");
    cr_assert_eq(left(), 7000);
    put("job/step/memory.high", "6400\n");
    cr_assert_eq(left(), 5400);
    put("job/step/memory.stat", "anon 700\nfile 300\ninactive_file 200\nactive_file 50\n");
    cr_assert_eq(left(), 5650);
    put("job/step/memory.current", "7000\n");
    cr_assert_eq(left(), 400);
}

Test(cgroup, counts_what_other_steps_use_of_the_group_above)
{
    put("list", "0::/job/step\n");
    put("job/step/memory.max", "8000\n");
    put("job/memory.max", "9000\n");
    put("job/memory.current", "6000\n");
    cr_assert_eq(left(), 3000);
}

Test(cgroup, reads_version_1)
{
    put("list", "5:cpu,cpuacct:/\n4:memory:/job\n0::/\n");
    put("memory/job/memory.limit_in_bytes", "8000\n");
    put("memory/job/memory.usage_in_bytes", "3000\n");
    put("memory/job/memory.stat",
        "cache 9\nactive_file 9\ntotal_inactive_file 400\ntotal_active_file 100\n");
    cr_assert_eq(left(), 5500);
}
