/* A card's properties and a kernel launch, as the device layer and its runtime pass them. */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>

typedef struct device_facts {
    char name[256];
    int major, minor;
    int multiprocessors;
    size_t memory;
    size_t shared_memory; /* the most that one block may ask for */
    bool cooperative;
} device_facts;

/* Every kernel takes one struct by value, and only dynamic shared memory. */
typedef struct launch {
    const char *name;   /* for error messages */
    const void *kernel; /* from KERNEL() in cuda/kernel.cuh */
    const void *arguments;
    int blocks, threads;
    size_t shared_bytes;
    bool cooperative;
} launch;

#endif
