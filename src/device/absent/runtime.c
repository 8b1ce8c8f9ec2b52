/* Stands in for cuda/ in a build without it. No card is ever found, so only the first two functions
 * of device/runtime.h are called. The others and the kernels' handles need only link. */

enum { ABSENT = -1 };

const char *runtime_explain(int code)
{
    (void)code;
    return "this program was built without CUDA";
}

int runtime_count(int *count)
{
    *count = 0;
    return ABSENT;
}

static void unreached(void)
{
    __builtin_trap();
}

#define UNREACHED(name) void name(void) __attribute__((alias("unreached")))

UNREACHED(runtime_describe);
UNREACHED(runtime_open);
UNREACHED(runtime_free_bytes);
UNREACHED(runtime_close);
UNREACHED(runtime_allocate);
UNREACHED(runtime_free);
UNREACHED(runtime_copy);
UNREACHED(runtime_fill);
UNREACHED(runtime_launch);
UNREACHED(runtime_copy_aside);
UNREACHED(runtime_record);
UNREACHED(runtime_reached);
UNREACHED(runtime_wait);
UNREACHED(runtime_await_kernel);
UNREACHED(runtime_occupancy);

UNREACHED(wave_kernel);
UNREACHED(batch_kernel);
UNREACHED(search_kernel);
UNREACHED(minmax_kernel);
UNREACHED(sobel_kernel);
UNREACHED(pi_kernel);
