/* Any bytes as a sequence file. The edge of the reader's window must not change the records. */
#include "sequence_checks.h"

/* A comment in front moves the edge of the first window, 128 KiB in, into the data. */
static read_outcome read_across_edge(const uint8_t *data, size_t size)
{
    static char comment[128 << 10];
    const size_t length = sizeof comment - (data[size - 1] * 257U + data[size / 2]) % size % 65536;
    memset(comment, '#', length);
    comment[length - 1] = '\n';
    const memory_file file = memory_file_create(comment, length);
    memory_file_append(&file, data, size);
    const read_outcome result = read_all(file.path, (sequence_options){0}, SIZE_MAX);
    close(file.descriptor);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const read_outcome whole = check_sequences("", 0, data, size);
    if (size && (*data == '>' || *data == '@')) {
        const read_outcome moved = read_across_edge(data, size);
        REQUIRE(moved.status == whole.status);
        REQUIRE(moved.status != ADIAG_OK || moved.digest == whole.digest);
    }
    return 0;
}
