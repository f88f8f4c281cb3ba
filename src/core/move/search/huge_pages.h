/*
 * Asks the kernel for huge pages. A search jumps about in large arrays, and with small pages it
 * would spend much of its time on TLB misses.
 */
#ifndef CORE_MOVE_SEARCH_HUGE_PAGES_H
#define CORE_MOVE_SEARCH_HUGE_PAGES_H

#include <stdint.h>
#include <sys/mman.h>

/* Asks for huge pages within a block, where the system has them. The block may be NULL. */
static inline void prefer_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    size_t skipped = (page - (uintptr_t)block % page) % page;
    if (block && size >= skipped + page)
        madvise((char *)block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

#endif
