/* What users type, read alike for the program and for Python: the values of options above all. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/status.h"

/* Gives the name at an index, and NULL past the last. */
typedef const char *(*name_list)(size_t index);

typedef struct word_list {
    const char *at[64];
    size_t count;
} word_list;

word_list list_words(name_list list);

typedef struct joined_words {
    char text[512];
} joined_words;

/* With commas between. */
joined_words join_words(const char *const *words, size_t count);

/* The index of a word, in any letter case, or `count` if it is not there. */
size_t find_word(const char *text, const char *const *words, size_t count);
/* The same, or an error that suggests the nearest. `what` is the kind of thing, such as "mode". */
adiag_status read_word(const char *what, const char *text, const char *const *words, size_t count,
                       size_t *index, adiag_error *error);

/* A finite decimal number, in any locale. */
adiag_status read_number(const char *option, const char *text, double *number, adiag_error *error);
/* A whole number, which may be written like 1e12. */
adiag_status read_count(const char *option, const char *text, uint64_t lowest, uint64_t highest,
                        uint64_t *count, adiag_error *error);
/* Bytes, or K, M, G or T of them in powers of 1024. */
adiag_status read_size(const char *option, const char *text, size_t *size, adiag_error *error);

enum { MOST_NAMED_GPUS = 64 };

typedef struct device_choice {
    adiag_device kind;
    int gpus[MOST_NAMED_GPUS];
    size_t gpu_count;
} device_choice;

/* auto, cpu, gpu or gpu:N[,N...] */
adiag_status read_device(const char *text, device_choice *device, adiag_error *error);

/* Whether a FASTA description has Unicycler's mark of a circle, or NCBI's. */
bool says_circular(const char *description, const char *end);

#endif
