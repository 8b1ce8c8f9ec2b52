/* ABIF. */
#include "base/numbers.h"
#include "io/scanner.h"
#include "reading.h"

#include <stdlib.h>

TestSuite(traces, .fini = forget_files);

typedef struct trace_item {
    const char *name;
    uint32_t number;
    const char *data;
} trace_item;

static void add_number(byte_buffer *trace, size_t number)
{
    const uint32_t swapped = __builtin_bswap32((uint32_t)number);
    byte_buffer_append(trace, &swapped, sizeof swapped);
}

/* Up to its offset. */
static void add_entry(byte_buffer *trace, const char *name, size_t number, size_t count,
                      size_t size)
{
    byte_buffer_append(trace, name, 4);
    add_number(trace, number);
    add_number(trace, 2 << 16 | size / MAX(count, 1));
    add_number(trace, count);
    add_number(trace, size);
}

/* The header, the data and the directory, as the instruments have them. */
static void add_trace(byte_buffer *trace, const trace_item *items, size_t count)
{
    enum { HEADER = 34, ENTRY = 28 };
    size_t data_size = 0;
    for (size_t i = 0; i < count; i++)
        data_size += strlen(items[i].data);
    byte_buffer_append(trace, "ABIF\0\x65", 6);
    add_entry(trace, "tdir", 1, count, count * ENTRY);
    add_number(trace, HEADER + data_size);
    add_number(trace, 0);
    for (size_t i = 0; i < count; i++)
        byte_buffer_append(trace, items[i].data, strlen(items[i].data));
    for (size_t i = 0, offset = HEADER; i < count; i++) {
        const size_t size = strlen(items[i].data);
        add_entry(trace, items[i].name, items[i].number, size, size);
        if (size <= 4)
            byte_buffer_append(trace, formatted("%-4s", items[i].data), 4);
        else
            add_number(trace, offset);
        add_number(trace, 0);
        offset += size;
    }
}

static const char *read_and_free(byte_buffer *trace)
{
    const char *path = file_with("well.ab1", trace->bytes, trace->size);
    free(trace->bytes);
    return read_path(path, (reading){0});
}

#define READ_TRACE(...)                           \
    read_items((const trace_item[]){__VA_ARGS__}, \
               sizeof((const trace_item[]){__VA_ARGS__}) / sizeof(trace_item))

static const char *read_items(const trace_item *items, size_t count)
{
    byte_buffer trace = {0};
    add_trace(&trace, items, count);
    return read_and_free(&trace);
}

static const trace_item usual[] = {{"PBAS", 1, "TTTTTT"},
                                   {"PBAS", 2, "GAnT-K"},
                                   {"PCON", 1, "\1\1\1\1\1\1"},
                                   {"PCON", 2, "\1\2\3\x28\x5D\xFF"},
                                   {"SMPL", 1, "\10clone 7 "}};
#define USUAL "clone_7:GANTNK:\"#$I~~ "

Test(traces, give_the_called_bases_and_their_qualities)
{
    cr_expect_str_eq(read_items(usual, COUNT_OF(usual)), USUAL);
    cr_expect_str_eq(READ_TRACE({"PBAS", 1, "ACG"}), "well.ab1:ACG ");
    cr_expect_str_eq(read_text("ABIFMKV\n"), "in.fa:ABIFMKV ");
}

Test(traces, may_be_joined)
{
    for (size_t padding = HEAD_SIZE - 6; padding < HEAD_SIZE + 6; padding++) {
        byte_buffer trace = {0};
        for (int copy = 0; copy < 3; copy++) {
            add_trace(&trace, usual, COUNT_OF(usual));
            byte_buffer_append(&trace, repeated("A", padding), copy ? padding : 0);
        }
        cr_expect_str_eq(read_and_free(&trace), USUAL USUAL USUAL);
    }
}

Test(traces, refused)
{
    expect_refusal(READ_TRACE({"DATA", 1, "signal"}), "has no letters");
    expect_refusal(READ_TRACE({"PBAS", 2, ""}), "has no letters");
    expect_refusal(READ_TRACE({"PBAS", 2, "ACGTA"}, {"PCON", 2, "\1"}),
                   "one quality for each base");
    expect_refusal(READ_TRACE({"PBAS", 2, "AC?TA"}), "'?' at position 3");
    expect_refusal(read_path(file_with("a.AB1", "No trace.\n", 10), (reading){0}),
                   "named like an ABIF trace");
}

Test(traces, every_cut_is_refused)
{
    byte_buffer trace = {0};
    add_trace(&trace, usual, COUNT_OF(usual));
    for (size_t cut = 1; cut < trace.size; cut++)
        expect_refusal(read_path(file_with("cut.ab1", trace.bytes, cut), (reading){0}),
                       "truncated");
    free(trace.bytes);
}
