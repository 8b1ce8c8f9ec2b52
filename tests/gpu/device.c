/* The device layer: its stack of memory, its copies, its siblings and its clock. */
#include "device/state.h"
#include "gpu/fixture.h"

#include <stdlib.h>
#include <string.h>

Test(device, reuses_a_released_block)
{
    device *gpu = open_gpu(10 << 10);
    void *first = NULL;
    void *again = NULL;
    MUST(device_allocate(gpu, 3 << 10, (void *)&first, &error));
    device_release(gpu, 0);
    MUST(device_allocate(gpu, 2 << 10, (void *)&again, &error));
    MUST(device_allocate(gpu, 3 << 10, (void *)&again, &error));
    cr_expect_eq(again, first);
    cr_expect_eq(device_peak(gpu), 5 << 10);
    cr_expect_eq(device_available(gpu), 5 << 10);
    device_close(gpu);
}

Test(device, never_holds_more_than_its_budget)
{
    const size_t budget = 100 << 10;
    device *gpu = open_gpu(budget);
    random_source rng = {1};
    for (int turn = 0; turn < 2000; turn++) {
        void *memory = NULL;
        const size_t bytes = random_between(&rng, 1, 40 << 10);
        const bool fits = bytes <= device_available(gpu);
        cr_assert_eq(device_allocate(gpu, bytes, (void *)&memory, NULL),
                     fits ? ADIAG_OK : ADIAG_ERROR_MEMORY);
        cr_assert_eq(gpu->taken, gpu->kept);
        device_release(gpu, random_between(&rng, 0, device_mark(gpu) + 2));
    }
    cr_expect(device_peak(gpu) > budget / 10 * 9 && device_peak(gpu) <= budget);
    device_close(gpu);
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
        MUST(device_allocate(gpu, sizes[at], (void *)&memory, &error));
        MUST(device_upload(gpu, memory, sent, sizes[at], &error));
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

Test(device, overlapping_kernels_count_once)
{
    kernel_clock clock = {0};
    const time_interval kernels[] = {{4, 6}, {7, 8}, {0, 10}, {9, 12}, {20, 21}};
    for (size_t at = 0; at < COUNT_OF(kernels); at++)
        count_once(&clock, kernels[at]);
    cr_expect_eq(clock.seconds, 13);
    for (int start = 30; start < 110; start += 2)
        count_once(&clock, (time_interval){start, start + 1});
    cr_expect_eq(clock.seconds, 53);
}
