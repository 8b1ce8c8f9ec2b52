/* Finds a region's record through the index of `samtools faidx`. htslib's own reader is not used:
 * it keeps its offsets to itself, trusts a stale index, and takes some file names for addresses. */
#ifndef IO_SEQUENCES_FAIDX_H
#define IO_SEQUENCES_FAIDX_H

#include "io/sequences/region.h"
#include "io/stream.h"

/* Whether PATH.fai exists, and is no older than the file. */
bool faidx_is_current(const char *path);
/* Restarts the stream where PATH.fai, with PATH.gzi for BGZF, says that the region's record has
 * its header. That is only a hint: an index can be stale. False when the index does not help,
 * and the stream may then be anywhere. */
bool faidx_seek(const sequence_region *region, const char *path, stream *input);

#endif
