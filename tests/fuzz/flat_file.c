/* Any bytes as GenBank or EMBL: a good record in front keeps them with that reader. */
#include "sequence_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char first[] = "LOCUS first 4 bp\nORIGIN\nacgt\n//\n";
    check_sequences(first, strlen(first), data, size);
    check_sequences("", 0, data, size);
    return 0;
}
