/* A fuzzer's assertion, which no build turns off. */
#ifndef FUZZ_REQUIRE_H
#define FUZZ_REQUIRE_H

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

#endif
