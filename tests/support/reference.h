/* The oracle: whole matrices, one pair at a time, on the calling thread, with no budget. */
#ifndef SUPPORT_REFERENCE_H
#define SUPPORT_REFERENCE_H

#include "core/engine.h"

/* It holds nothing, so there is nothing to destroy. */
engine reference_engine(void);

#endif
