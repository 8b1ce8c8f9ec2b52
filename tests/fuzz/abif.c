/* Any bytes as an ABIF trace: its magic bytes take the place of their first. */
#include "sequence_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char magic[] = "ABIF";
    if (size >= sizeof magic)
        check_sequences(magic, sizeof magic, data + sizeof magic, size - sizeof magic);
    return 0;
}
