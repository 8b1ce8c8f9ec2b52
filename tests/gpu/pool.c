#include "device/pool.h"

#include "device/busy_time.h"

#include "base/status.h"
#include "gpu/fixture.h"

#include <stdlib.h>
#include <string.h>

/* Host memory that runs out like a card's. */
typedef struct supply {
    size_t left, taken;
} supply;

static adiag_status take(void *owner, size_t bytes, void **memory, adiag_error *error)
{
    supply *self = owner;
    if (bytes > self->left)
        return FAIL(error, ADIAG_ERROR_MEMORY, "the supply is out");
    size_t *block = must_allocate(1, sizeof *block);
    self->left -= *block = bytes;
    self->taken++;
    *memory = block;
    return ADIAG_OK;
}

static void give_back(void *owner, void *memory)
{
    ((supply *)owner)->left += *(size_t *)memory;
    free(memory);
}

static void empty(pool *stack)
{
    pool_pop_to(stack, 0);
    pool_drop_spares(stack);
    cr_expect_eq(stack->allocated, 0);
}

Test(pool, reuses_a_released_block)
{
    supply source = {1000, 0};
    pool stack = {{take, give_back, &source}, .budget = 1000, .ceiling = SIZE_MAX};
    void *first = NULL;
    void *again = NULL;
    MUST(pool_push(&stack, 300, &first, &error));
    pool_pop_to(&stack, 0);
    MUST(pool_push(&stack, 200, &again, &error));
    MUST(pool_push(&stack, 300, &again, &error));
    cr_expect_eq(again, first);
    cr_expect_eq(source.taken, 2);
    cr_expect_eq(pool_available(&stack), 500);
    empty(&stack);
    cr_expect_eq(source.left, 1000);
}

Test(pool, never_holds_more_than_its_budget)
{
    supply source = {SIZE_MAX, 0};
    pool stack = {{take, give_back, &source}, .budget = 1000, .ceiling = SIZE_MAX};
    random_source rng = {1};
    for (int turn = 0; turn < 2000; turn++) {
        void *memory = NULL;
        const size_t bytes = random_between(&rng, 1, 400);
        const bool fits = bytes <= pool_available(&stack);
        cr_assert_eq(pool_push(&stack, bytes, &memory, NULL), fits ? ADIAG_OK : ADIAG_ERROR_MEMORY);
        cr_assert_eq(SIZE_MAX - source.left, stack.allocated);
        pool_pop_to(&stack, random_between(&rng, 0, stack.depth + 2));
    }
    cr_expect(stack.peak > 900 && stack.peak <= 1000);
    empty(&stack);
}

Test(pool, gives_up_its_spares_when_the_card_runs_out)
{
    supply source = {500, 0};
    pool stack = {{take, give_back, &source}, .budget = 1000, .ceiling = SIZE_MAX};
    void *memory = NULL;
    MUST(pool_push(&stack, 300, &memory, &error));
    pool_pop_to(&stack, 0);
    MUST(pool_push(&stack, 400, &memory, &error));
    cr_expect_eq(pool_push(&stack, 200, &memory, NULL), ADIAG_ERROR_MEMORY);
    cr_expect_eq(stack.used, 400);
    empty(&stack);
}

Test(device, copies_come_back_whole_across_the_stages)
{
    device *gpu = open_gpu(0);
    const size_t sizes[] = {0, 1, (4 << 20) - 1, 4 << 20, (13 << 20) + 5};
    workers *copiers = NULL;
    MUST(workers_create(3, &copiers, &error));
    device_borrow_workers(gpu, copiers);
    for (size_t at = 0; at < COUNT_OF(sizes); at++) {
        uint8_t *sent = must_allocate(sizes[at] + 1, 1);
        uint8_t *back = must_allocate(sizes[at] + 1, 1);
        for (size_t k = 0; k < sizes[at]; k++)
            sent[k] = (uint8_t)(k % 251);
        void *memory = NULL;
        MUST(device_put(gpu, sent, sizes[at], (void *)&memory, &error));
        MUST(device_download(gpu, back, memory, sizes[at], &error));
        cr_expect_eq(memcmp(sent, back, sizes[at] + 1), 0);
        free(sent);
        free(back);
    }
    device_close(gpu);
    workers_free(copiers);
}

Test(device, siblings_share_half_of_the_budget_and_give_it_back)
{
    const size_t budget = 1 << 20;
    device *first = open_gpu(budget), *siblings[2];
    for (size_t at = 0; at < COUNT_OF(siblings); at++)
        MUST(device_open_sibling(first, &siblings[at], &error));
    device *const all[] = {first, siblings[0], siblings[1]};
    const size_t quarters[][3] = {{2, 2, 0}, {2, 1, 1}, {2, 2, 0}};
    for (size_t round = 0; round < COUNT_OF(quarters); round++) {
        device_lend(first, quarters[round][2] ? 2 : 1);
        for (size_t at = 0; at < COUNT_OF(all); at++) {
            const size_t share = budget / 4 * quarters[round][at];
            cr_assert_eq(device_available(all[at]), share);
            void *memory = NULL;
            if (share)
                MUST(device_allocate(all[at], share, (void *)&memory, &error));
            device_release(all[at], 0);
        }
        cr_expect_eq(device_peak(first), budget);
    }
    device_close(first);
}

Test(device, names_a_card_that_is_not_there)
{
    need_gpu();
    device *gpu = NULL;
    adiag_error error;
    cr_assert_eq(device_open(99, 0, &gpu, &error), ADIAG_ERROR_DEVICE);
    cr_expect(strstr(error.message, "no GPU 99"));
}

Test(busy_time, overlapping_kernels_count_once)
{
    busy_time busy = {0};
    const time_interval kernels[] = {{4, 6}, {7, 8}, {0, 10}, {9, 12}, {20, 21}};
    for (size_t at = 0; at < sizeof kernels / sizeof *kernels; at++)
        busy_time_add(&busy, kernels[at]);
    cr_expect_eq(busy.seconds, 13);
    for (int start = 30; start < 110; start += 2)
        busy_time_add(&busy, (time_interval){start, start + 1});
    cr_expect_eq(busy.seconds, 53);
}
