/* The part of a batch that an engine works on at one time: slices of its sequences, as codes. */
#ifndef RUNTIME_CHUNK_H
#define RUNTIME_CHUNK_H

#include "base/workers.h"
#include "core/engine.h"
#include "core/scoring.h"
#include "core/slice.h"

/* Starts as {0} and keeps its memory from one use to the next. */
typedef struct chunk {
    const struct call *owner;
    size_t code_count;
    LIST(struct chunk_member) members;
    GROWABLE(uint8_t) codes;
    GROWABLE(uint32_t) recent; /* for each of some sequences, the member that it last was */
    size_t recent_mask;
} chunk;

/* What one member takes besides its codes. */
enum { CHUNK_MEMBER_BYTES = 48 };

enum { CHUNK_READABLE_PAST_END = 64 }; /* as a job promises */

/* Empties the chunk, which is to take about `expected` slices of the call's sequences. */
adiag_status chunk_begin(chunk *self, const struct call *owner, size_t expected,
                         adiag_error *error);

/* The codes that adding a slice of a query or a target would add: none if it is there already. */
size_t chunk_growth(const chunk *self, bool target, slice letters);
adiag_status chunk_add(chunk *self, bool target, slice letters, span *place, adiag_error *error);

/* Encodes the members as a job. A bad letter is an error. */
adiag_status chunk_encode(chunk *self, const adiag_scoring *scoring, workers *pool, job *work,
                          adiag_error *error);

/* The same with the codes going straight to a GPU engine's card, as gpu_load_codes describes. */
adiag_status chunk_encode_to_gpu(const chunk *self, const adiag_scoring *scoring, engine *gpu,
                                 job *work, adiag_error *error);

void chunk_free(chunk *self);

#endif
