/* The Sobel operator at one pixel, in an order of operations that is the same on every device. */
#ifndef COMPUTE_SOBEL_PIXEL_H
#define COMPUTE_SOBEL_PIXEL_H

#include "compute/kernels.h"

/* A product that is rounded before it is added to. nvcc would fuse the two; the host's compiler is
 * told not to by -ffp-contract=off. */
BOTH_SIDES double sobel_product(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

BOTH_SIDES double sobel_smooth(double before, double centre, double after)
{
    return before + sobel_product(2, centre) + after;
}

/* dx * dx + dy * dy, from three pixels in each of three rows. */
BOTH_SIDES double sobel_energy(const double *above, const double *level, const double *below)
{
    const double dx =
        sobel_smooth(above[2], level[2], below[2]) - sobel_smooth(above[0], level[0], below[0]);
    const double dy =
        sobel_smooth(below[0], below[1], below[2]) - sobel_smooth(above[0], above[1], above[2]);
    return sobel_product(dx, dx) + sobel_product(dy, dy);
}

#endif
