/* What the other headers share: statuses, errors and limits. */
#ifndef ANTIDIAG_BASE_H
#define ANTIDIAG_BASE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ADIAG_API extern "C" __attribute__((visibility("default")))
#else
#define ADIAG_API __attribute__((visibility("default")))
#endif
#define ADIAG_CHECKED ADIAG_API __attribute__((warn_unused_result))

#define ADIAG_MAX_LENGTH 2000000000 /* letters in one sequence */
#define ADIAG_UNSET ((double)NAN)   /* a number left to its default */

typedef enum adiag_status {
    ADIAG_OK = 0,
    ADIAG_ERROR_ARGUMENT,  /* options that are wrong or contradict each other */
    ADIAG_ERROR_INPUT,     /* a bad letter, a malformed matrix */
    ADIAG_ERROR_LIMIT,     /* past a stated limit */
    ADIAG_ERROR_MEMORY,    /* out of memory, or a budget too small */
    ADIAG_ERROR_DEVICE,    /* no usable GPU, or it failed */
    ADIAG_ERROR_CANCELLED, /* the progress callback said stop */
    ADIAG_ERROR_FORMAT,    /* a file of sequences or numbers cannot be parsed */
    ADIAG_ERROR_WRITE,     /* output cannot be written */
    ADIAG_ERROR_INTERNAL   /* the library found a fault in its own work */
} adiag_status;

typedef struct adiag_error {
    char message[512]; /* one line, without a newline */
} adiag_error;

ADIAG_API const char *adiag_version(void);

#endif
